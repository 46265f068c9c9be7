/** Sorts more items than the heap holds, through temporary files. */
@NullMarked
package io.hbaseconnect.common.sort;

import org.jspecify.annotations.NullMarked;
