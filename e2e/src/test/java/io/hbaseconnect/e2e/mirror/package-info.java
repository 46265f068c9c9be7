/** Real databases behind real change-data tools, held against their mirrors row by row. */
@NullMarked
package io.hbaseconnect.e2e.mirror;

import org.jspecify.annotations.NullMarked;
