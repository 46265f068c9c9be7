package io.hbaseconnect.source.sent;

import io.hbaseconnect.source.config.OutputSettings.Envelope;
import io.hbaseconnect.source.config.TableConfig;
import io.hbaseconnect.source.decode.RawRow;
import io.hbaseconnect.source.decode.RowDecoder;
import io.hbaseconnect.source.decode.RowDigest;
import io.hbaseconnect.source.table.StoredRow;

/**
 * The digests that the state holds: a row's own, bound to the topic that got it and to its
 * envelope, if any. A row that was skipped is also bound to the settings that skipped it, so it is
 * looked at again when they change.
 */
public final class RecordDigests {
  private final long topic;
  private final long skipping;

  public RecordDigests(TableConfig config) {
    Envelope envelope = config.output().envelope();
    topic = RowDigest.of(config.topic() + (envelope == Envelope.PLAIN ? "" : " " + envelope));
    skipping =
        RowDigest.of(
            config.decoding().onError()
                + " "
                + config.reading().maxRecordBytes()
                + " "
                + config.reading().skipsOversized());
  }

  /** Of a row that may not match the filter. */
  public long of(RowDecoder decoder, StoredRow row) {
    if (row.oversize() > 0) {
      return RowDigest.TOO_LARGE;
    }
    return row.raw().hasCells() && decoder.matches(row.raw())
        ? ofMatching(decoder, row.raw())
        : RowDigest.ABSENT;
  }

  /** Whether an entry's digest stands for a row that has this one. */
  public boolean agree(long sent, long live) {
    return sent == live || sent == skipped(live);
  }

  public long ofMatching(RowDecoder decoder, RawRow raw) {
    return RowDigest.with(decoder.digest(raw), topic);
  }

  public long skipped(long digest) {
    return RowDigest.with(digest, skipping);
  }
}
