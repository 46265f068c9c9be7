/** Reads a table in HBase, in bounded memory, and watches its mapping and its regions. */
@NullMarked
package io.hbaseconnect.source.read;

import org.jspecify.annotations.NullMarked;
