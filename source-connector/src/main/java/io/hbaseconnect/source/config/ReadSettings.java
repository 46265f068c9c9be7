package io.hbaseconnect.source.config;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Ints;
import io.hbaseconnect.common.codec.BadValue;
import io.hbaseconnect.common.codec.Times;
import io.hbaseconnect.common.config.ConfigGroup;
import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.common.config.Settings;
import java.util.Optional;
import org.apache.kafka.common.config.ConfigDef;

/** Which keys and times of one table are read, and how often. */
public final class ReadSettings {
  public static final String MODE = "mode";
  public static final String TIME_START = "time.range.start";
  public static final String TIME_END = "time.range.end";
  public static final String ROW_START = "row.start";
  public static final String ROW_STOP = "row.stop";
  public static final String VERSIONS = "versions";
  public static final String DELETES = "deletes";
  public static final String POLL_INTERVAL = "poll.interval.ms";
  public static final String DELAY = "scan.delay.ms";
  public static final String LOOKBACK = "scan.lookback.ms";
  public static final String RECONCILE = "reconcile";
  public static final String SWEEP_INTERVAL = "reconcile.interval.ms";
  public static final String MAX_RECORD_BYTES = "record.max.bytes";
  public static final String ON_OVERSIZED = "on.oversized.record";
  public static final String PRODUCER_LIMIT = "producer.override.max.request.size";

  private static final int KAFKA_LIMIT = 1 << 20;

  /** What becomes of deletes. */
  public enum Deletes {
    TOMBSTONE,
    STRICT,
    IGNORE
  }

  private enum Mode {
    INCREMENTAL,
    ONCE
  }

  private enum OnOversized {
    FAIL,
    SKIP
  }

  private final Settings settings;
  private final boolean follows;
  private final Optional<Long> start;
  private final Optional<Long> end;
  private final int versions;
  private final Deletes deletes;
  private final int maxRecordBytes;

  ReadSettings(Settings settings) {
    this.settings = settings;
    follows = settings.choice(MODE, Mode.class) == Mode.INCREMENTAL;
    start = settings.parsed(TIME_START, ReadSettings::time);
    end = settings.parsed(TIME_END, ReadSettings::time);
    versions = settings.parsed(VERSIONS, ReadSettings::versionCount).orElse(1);
    deletes = settings.choice(DELETES, Deletes.class);
    Integer producerLimit =
        Ints.tryParse(settings.given().getOrDefault(PRODUCER_LIMIT, "").strip());
    maxRecordBytes =
        requireNonNullElse(
            settings.getInt(MAX_RECORD_BYTES), requireNonNullElse(producerLimit, KAFKA_LIMIT));
    if (maxRecordBytes < 1) {
      throw new InvalidSetting(MAX_RECORD_BYTES, "Expected a number of bytes from 1.");
    }
    if (end.isPresent() && end.get() <= start.orElse(0L)) {
      throw new InvalidSetting(
          TIME_END, "The range holds no time. Give an end later than " + TIME_START + " and 1970.");
    }
  }

  static ConfigDef define(ConfigDef definition) {
    return new ConfigGroup(definition, "Reading")
        .choice(
            MODE,
            Mode.INCREMENTAL,
            "`incremental` reads everything and then follows changes. `once` reads and then rests.")
        .text(
            TIME_START,
            null,
            "An ISO instant or date, or epoch milliseconds. With an end or `mode=once`, older cells"
                + " are not read. Otherwise there is no snapshot, and following begins here.")
        .text(
            TIME_END,
            null,
            "An ISO instant or date, or epoch milliseconds. Cells of this time or later are not"
                + " read.")
        .text(
            ROW_START,
            null,
            "The first key to read, as the values of its leading parts, separated by commas. A"
                + " binary part is text in which `\\xNN` spells a byte.")
        .text(ROW_STOP, null, "The first key not to read, written as `row.start` is.")
        .text(
            VERSIONS,
            "1",
            "How many versions of each cell a mapping with a `:value` entry gives: a number, or"
                + " `all`.")
        .choice(
            DELETES,
            Deletes.TOMBSTONE,
            "`tombstone` sends one for a deleted row, and `ignore` none at all. `strict` differs"
                + " from `tombstone` only with `reconcile=false`: it refuses a family that does not"
                + " keep its delete markers, and fails a task that falls behind them.")
        .millis(
            POLL_INTERVAL,
            1000,
            0,
            "The pause between poll cycles, or the last cycle's duration if that is longer.")
        .millis(
            DELAY,
            5000,
            0,
            "How far the watermark stays behind the servers' clocks. A write that takes longer to"
                + " become visible is left to the sweep.")
        .millis(
            LOOKBACK,
            0,
            0,
            "Read this far back again, twice in each such period. It finds back-dated cells sooner"
                + " than the sweep does. With `reconcile=false` it repeats rows.")
        .flag(
            RECONCILE,
            true,
            "Record what was sent, and sweep the table for the changes that a time window cannot"
                + " see. `false` is for users who may only read. A source with `mode=once` or a"
                + " `time.range.end` never does.")
        .millis(SWEEP_INTERVAL, 60_000, 0, "The least time between two sweeps of a key range.")
        .define(
            MAX_RECORD_BYTES,
            ConfigDef.Type.INT,
            null,
            null,
            "The most bytes of keys, qualifiers and values that make one record. Without it `"
                + PRODUCER_LIMIT
                + "`, else Kafka's default of 1048576.")
        .choice(
            ON_OVERSIZED,
            OnOversized.FAIL,
            "What a row or a sub-table's cell beyond `record.max.bytes` does: `fail` the task, or"
                + " `skip` it.")
        .done();
  }

  /** Whether changes are followed after the snapshot. */
  public boolean follows() {
    return follows;
  }

  /** Whether what was sent is recorded, and swept against the table. */
  public boolean reconciles() {
    return follows && end.isEmpty() && settings.getBoolean(RECONCILE);
  }

  public long sweepIntervalMillis() {
    return settings.getLong(SWEEP_INTERVAL);
  }

  /** Whether only delete markers can show a delete, and deletes are wanted. */
  public boolean needsDeleteMarkers() {
    return follows && deletes != Deletes.IGNORE && !reconciles();
  }

  /** The time at which following begins in place of a snapshot. */
  public Optional<Long> followFrom() {
    return follows && end.isEmpty() ? start : Optional.empty();
  }

  /** The oldest time of a change that is looked for. */
  public long timeStart() {
    return start.orElse(0L);
  }

  public long timeEnd() {
    return end.orElse(Long.MAX_VALUE);
  }

  /** The oldest time of a cell that is part of a record. */
  public long oldestCell() {
    return followFrom().isPresent() ? 0 : timeStart();
  }

  public Optional<String> rowStart() {
    return settings.text(ROW_START);
  }

  public Optional<String> rowStop() {
    return settings.text(ROW_STOP);
  }

  public int versions() {
    return versions;
  }

  public Deletes deletes() {
    return deletes;
  }

  public long pollIntervalMillis() {
    return settings.getLong(POLL_INTERVAL);
  }

  public long delayMillis() {
    return settings.getLong(DELAY);
  }

  public long lookbackMillis() {
    return settings.getLong(LOOKBACK);
  }

  public int maxRecordBytes() {
    return maxRecordBytes;
  }

  /**
   * The heap that one row's cells may take. It is far more than a record, as a cell in memory
   * repeats its key, and as a large row that the filter drops does no harm.
   */
  public long maxHeldBytes() {
    return (32L << 20) + 4L * maxRecordBytes;
  }

  public boolean skipsOversized() {
    return settings.choice(ON_OVERSIZED, OnOversized.class) == OnOversized.SKIP;
  }

  private static long time(String text) {
    try {
      long millis = Times.millis(Times.toInstant(text));
      if (millis < 0) {
        throw new IllegalArgumentException("HBase has no timestamps before 1970.");
      }
      return millis;
    } catch (BadValue e) {
      throw new IllegalArgumentException(
          "Expected a time such as 2024-02-29T12:34:56Z, a date such as 2024-02-29, or epoch"
              + " milliseconds.",
          e);
    }
  }

  private static int versionCount(String text) {
    Integer count =
        text.equalsIgnoreCase("all") ? Integer.valueOf(Integer.MAX_VALUE) : Ints.tryParse(text);
    if (count == null || count < 1) {
      throw new IllegalArgumentException("Expected a number from 1, or all.");
    }
    return count;
  }
}
