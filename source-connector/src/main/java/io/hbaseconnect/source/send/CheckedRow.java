package io.hbaseconnect.source.send;

import io.hbaseconnect.source.decode.DecodedRow;
import io.hbaseconnect.source.table.StoredRow;
import org.jspecify.annotations.Nullable;

/**
 * A row that is ready to be emitted.
 *
 * @param decoded null if it is skipped
 * @param digest what the state is to say of it
 */
record CheckedRow(StoredRow stored, @Nullable DecodedRow decoded, long digest) {}
