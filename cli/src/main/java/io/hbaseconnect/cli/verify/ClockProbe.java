package io.hbaseconnect.cli.verify;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.util.concurrent.Uninterruptibles;
import io.hbaseconnect.cli.compare.Findings;
import io.hbaseconnect.cli.verify.SinkTranslation.Change;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.sink.change.CellEdit;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hbase.TableName;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Finds what a sink's transforms make from the clock, by translating some records at two times. It
 * takes the first records, and then each that brings a new column.
 */
final class ClockProbe {
  /** A transform may keep whole seconds only. */
  private static final Duration GAP = Duration.ofMillis(1100);

  private static final int FIRST_RECORDS = 100;
  private static final int MAX_RECORDS = 1000;
  private static final int MAX_BYTES = 8 << 20;

  private final SinkTranslation translation;
  private final Findings findings;
  private final List<ConsumerRecord<byte[], byte[]>> sample = new ArrayList<>();
  private final SetMultimap<TableName, Column> seen = HashMultimap.create();
  private final SetMultimap<TableName, Column> fromClock = HashMultimap.create();
  private int taken;
  private long bytes;
  private boolean keysFromClock;

  ClockProbe(SinkTranslation translation, Findings findings) {
    this.translation = translation;
    this.findings = findings;
  }

  void offer(ConsumerRecord<byte[], byte[]> record, List<Change> changes) {
    if (taken == MAX_RECORDS || bytes >= MAX_BYTES) {
      return;
    }
    boolean wanted = taken < FIRST_RECORDS && bytes < MAX_BYTES / 2;
    for (Change made : changes) {
      wanted |= seen.putAll(made.lane().table(), columns(made));
    }
    if (wanted) {
      sample.add(record);
      taken++;
      bytes += record.serializedKeySize() + record.serializedValueSize();
    }
  }

  /** Looks at the records that were taken since the last call. */
  void run() {
    if (sample.isEmpty()) {
      return;
    }
    List<Change> earlier = translate();
    Uninterruptibles.sleepUninterruptibly(GAP);
    List<Change> later = translate();
    sample.clear();
    if (!earlier.stream()
        .map(ClockProbe::place)
        .toList()
        .equals(later.stream().map(ClockProbe::place).toList())) {
      keysFromClock = true;
      findings.doubt(
          "The transforms give a record another table, row key, column or timestamp each time. So"
              + " its row cannot be found again. Make these from the record alone.");
      return;
    }
    for (int i = 0; i < earlier.size(); i++) {
      noteOtherValues(earlier.get(i), later.get(i));
    }
  }

  Set<Column> columnsFromClock(TableName table) {
    return fromClock.get(table);
  }

  boolean hasKeysFromClock() {
    return keysFromClock;
  }

  /** A new translation has learnt nothing from other records, so only the time is another. */
  private List<Change> translate() {
    SinkTranslation fresh = translation.fresh();
    return sample.stream().flatMap(record -> fresh.of(record, refusal -> {}).stream()).toList();
  }

  private void noteOtherValues(Change earlier, Change later) {
    TableName table = earlier.lane().table();
    List<CellEdit> edits = earlier.change().edits();
    List<Column> varying = new ArrayList<>();
    for (int i = 0; i < edits.size(); i++) {
      if (!Arrays.equals(edits.get(i).value(), later.change().edits().get(i).value())) {
        varying.add(edits.get(i).column());
      }
    }
    for (Column column : varying) {
      if (fromClock.put(table, column)) {
        findings.note(
            "The column %s of table %s is left out, as a transform gives it another value each time."
                .formatted(column, table));
      }
    }
    if (!varying.isEmpty() && varying.size() == edits.size()) {
      findings.doubt(
          "That leaves no cell to compare in some rows of table %s. Give the time a column of its own."
              .formatted(table));
    }
  }

  private static List<Object> place(Change made) {
    return List.of(
        made.lane().table(),
        ByteBuffer.wrap(made.change().row()),
        columns(made),
        made.change().timestamp());
  }

  private static List<Column> columns(Change made) {
    return made.change().edits().stream().map(CellEdit::column).toList();
  }
}
