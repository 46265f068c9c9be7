package io.hbaseconnect.sink.translate;

import io.hbaseconnect.common.config.MappingSettings;
import io.hbaseconnect.common.record.RecordView;
import io.hbaseconnect.sink.change.BadRecord;
import io.hbaseconnect.sink.config.SinkKeys;
import io.hbaseconnect.sink.input.BeforeImage;
import io.hbaseconnect.sink.input.RoutedRecord;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.kafka.connect.sink.SinkRecord;

/**
 * Watches whether one topic's record keys give the rows that its values go to. A tombstone has only
 * its key, so where they do not, it would miss its row or delete another. The catalog keeps the
 * finding for a task whose first record is a tombstone.
 */
final class KeyAgreement {
  /** A JSON object, a JSON string or a struct that a converter has passed on as text. */
  private static final Pattern SERIALIZED =
      Pattern.compile("\\{\\s*+\".*}|\".*\"|Struct\\{.*}", Pattern.DOTALL);

  /** A failed expression is dear, and a key that gives no row is usually followed by its like. */
  private static final int PAUSE = 100;

  private final InferredTypes inferred;
  private boolean agreed;
  private boolean differed;
  private int paused;

  KeyAgreement(InferredTypes inferred) {
    this.inferred = inferred;
  }

  /** The record as its tombstone would be. */
  static RecordView tombstoneOf(RoutedRecord routed) {
    SinkRecord record = routed.record();
    return RecordView.of(
        new SinkRecord(
            record.topic(),
            record.kafkaPartition(),
            record.keySchema(),
            record.key(),
            null,
            null,
            record.kafkaOffset() + 1,
            record.timestamp(),
            record.timestampType(),
            record.headers()),
        routed.view().anyCase());
  }

  /** Compares the address of a write with the one that its key gives. */
  <A> void observe(
      RoutedRecord routed,
      A written,
      Supplier<RecordView> keyOnly,
      Function<RecordView, A> address) {
    if (paused > 0) {
      paused--;
    } else if (!differed && routed.view().key().value() != null) {
      A given = BeforeImage.attempt(address, keyOnly.get());
      if (given == null) {
        paused = PAUSE;
      } else if (given.equals(written)) {
        agreed = true;
      } else {
        differed = true;
      }
    }
    if (agreed || differed) {
      inferred.noteKeyMismatch(routed.record().topic(), differed);
    }
  }

  boolean differs(RoutedRecord routed) {
    if (!agreed) {
      inferred.doubt();
    }
    return differed
        || (!agreed && inferred.entry().keyMismatches().contains(routed.record().topic()));
  }

  /**
   * Throws {@link BadRecord} for a tombstone that may not find its row.
   *
   * @param keyStandsForField whether a key without fields is taken for the one {@code :key} field
   */
  void require(RoutedRecord tombstone, boolean keyStandsForField) {
    RecordView view = tombstone.view();
    String ignore = ", or set " + SinkKeys.NULL_VALUES + "=ignore.";
    if (!agreed
        && keyStandsForField
        && !view.value().hasFields()
        && view.key().value() instanceof String text
        && SERIALIZED.matcher(text).matches()) {
      throw new BadRecord(
          "the tombstone's key is JSON or a struct that was read as text, so it does not give the"
              + " :key field. Set a key.converter that reads it, or put \"kafka.key :key\" in "
              + MappingSettings.COLUMNS
              + " if that text is the row key"
              + ignore);
    } else if (differs(tombstone)) {
      throw new BadRecord(
          "the tombstone cannot find its row, because this topic's record keys do not give the row"
              + " keys that its values do. Send keys that hold the row key's fields"
              + ignore);
    }
  }
}
