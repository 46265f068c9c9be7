/** Holds a table's records to the keys and the schema that its topic already has. */
@NullMarked
package io.hbaseconnect.source.form;

import org.jspecify.annotations.NullMarked;
