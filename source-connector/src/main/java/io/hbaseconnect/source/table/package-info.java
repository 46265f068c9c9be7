/**
 * A table as the feeds and the sender see it. {@code read} implements these interfaces on HBase,
 * and the model test in memory.
 */
@NullMarked
package io.hbaseconnect.source.table;

import org.jspecify.annotations.NullMarked;
