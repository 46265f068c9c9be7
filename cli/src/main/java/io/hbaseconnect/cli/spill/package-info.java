/** Facts about keys, their bytes, and a cursor over more of them than the heap holds. */
@NullMarked
package io.hbaseconnect.cli.spill;

import org.jspecify.annotations.NullMarked;
