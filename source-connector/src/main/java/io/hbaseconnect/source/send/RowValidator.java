package io.hbaseconnect.source.send;

import io.hbaseconnect.common.codec.BadValue;
import io.hbaseconnect.source.config.DecodeSettings;
import io.hbaseconnect.source.config.ReadSettings;
import io.hbaseconnect.source.config.TableConfig;
import io.hbaseconnect.source.decode.DecodedRow;
import io.hbaseconnect.source.decode.RawRow;
import io.hbaseconnect.source.decode.RowDecoder;
import io.hbaseconnect.source.decode.RowDigest;
import io.hbaseconnect.source.decode.TableDecoder;
import io.hbaseconnect.source.filter.FilterConditions;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.sent.RecordDigests;
import io.hbaseconnect.source.table.StoredRow;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decodes rows, and keeps back those that are too large or that a filter's pattern cannot decide.
 * Such a row fails the task by its name, unless the config says to skip it.
 */
public record RowValidator(
    TableConfig config, RecordDigests digests, SourceMetrics metrics, OutputFormat format) {
  private static final Logger log = LoggerFactory.getLogger(RowValidator.class);

  public RowValidator(TableConfig config, RecordDigests digests, SourceMetrics metrics) {
    this(config, digests, metrics, OutputFormat.of(config));
  }

  CheckedRow check(StoredRow row, TableDecoder decoder) {
    if (row.isMissing() && !row.withdraws()) {
      return new CheckedRow(row, null, RowDigest.ABSENT);
    } else if (row.oversize() > 0) {
      refuseOversized(row.row(), row.oversize());
      return new CheckedRow(row, null, digests.skipped(RowDigest.TOO_LARGE));
    }
    DecodedRow decoded;
    RowDecoder mapping;
    synchronized (decoder) {
      decoded = decode(decoder, row.row(), row.raw(), row.readAt());
      mapping = decoder.current();
    }
    if (!config.reading().reconciles()) {
      return new CheckedRow(row, decoded, RowDigest.ABSENT);
    }
    long digest =
        decoded != null && decoded.value() != null
            ? digests.ofMatching(mapping, row.raw())
            : digests.of(mapping, row);
    return new CheckedRow(row, decoded, decoded == null ? digests.skipped(digest) : digest);
  }

  /** Null if the row is skipped. */
  private @Nullable DecodedRow decode(TableDecoder decoder, RowKey row, RawRow raw, long readAt) {
    DecodedRow decoded;
    try {
      decoded = decoder.decode(raw, readAt);
    } catch (BadValue e) {
      refuse(
          row,
          FilterConditions.CONDITIONS + " " + e.getMessage(),
          DecodeSettings.ON_ERROR,
          config.decoding().onError() != DecodeSettings.OnError.FAIL);
      return null;
    }
    if (decoded != null && decoded.value() != null) {
      long bytes = raw.weight() + format.addedBytes(raw);
      if (bytes > config.reading().maxRecordBytes()) {
        refuseOversized(row, bytes);
        return null;
      }
      metrics.weighed(bytes);
    }
    return decoded;
  }

  /** Returns if the row is skipped. */
  private void refuseOversized(RowKey row, long bytes) {
    refuse(
        row,
        "its record would have about "
            + bytes
            + " bytes, but "
            + ReadSettings.MAX_RECORD_BYTES
            + " is "
            + config.reading().maxRecordBytes()
            + ". Raise that, with "
            + ReadSettings.PRODUCER_LIMIT
            + " and the topic's max.message.bytes, or map fewer columns, or read a wide row as a"
            + " sub-table.",
        ReadSettings.ON_OVERSIZED,
        config.reading().skipsOversized());
  }

  /** Warnings thin out, so that many such rows cannot fill the log. */
  private void refuse(RowKey row, String reason, String policy, boolean skips) {
    long count = metrics.refused();
    if (!skips) {
      throw new DataException(
          "Table "
              + config.table()
              + ", row "
              + row
              + ": "
              + reason
              + " Or set "
              + policy
              + "=skip.");
    } else if (count <= 10 || Long.bitCount(count) == 1) {
      log.warn(
          "A row of table {} is skipped: {} This is number {}, and the level TRACE names each.",
          config.table(),
          reason,
          count);
    }
    log.trace("Row {} of table {} is skipped.", row, config.table());
  }
}
