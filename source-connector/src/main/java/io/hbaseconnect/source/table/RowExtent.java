package io.hbaseconnect.source.table;

import io.hbaseconnect.source.offset.RowKey;

/** The first and the last row that a range of keys has. */
public record RowExtent(RowKey first, RowKey last) {}
