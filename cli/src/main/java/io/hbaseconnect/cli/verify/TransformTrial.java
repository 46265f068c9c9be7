package io.hbaseconnect.cli.verify;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.hbaseconnect.cli.compare.RowFields;
import io.hbaseconnect.cli.verify.SourceRecords.Expected;
import io.hbaseconnect.source.decode.DecodedRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.connect.errors.DataException;

/**
 * Finds what a source's transforms make of the time and the position, which no later run can make
 * again. A few rows go through them twice, as if they had been sent on two occasions.
 */
final class TransformTrial {
  private final SourceRecords records;
  private final List<Tried> tried = new ArrayList<>();

  private record Tried(DecodedRow row, Expected first) {}

  /**
   * @param topics those that the rows go to
   * @param fields those that differ between the two occasions
   * @param addressVaries whether a topic or a key does, so that a row has no last record
   */
  record Result(Set<String> topics, Set<String> fields, boolean addressVaries) {}

  TransformTrial(SourceRecords records, List<DecodedRow> rows) {
    this.records = records;
    for (DecodedRow row : rows) {
      try {
        records.compareHeadersOf(row);
        records.expected(row).ifPresent(first -> tried.add(new Tried(row, first)));
      } catch (DataException countedByTheScan) {
        // It tells nothing of the other rows.
      }
    }
  }

  /** To be called once the clock has moved on. */
  Result repeat() {
    Set<String> topics = new TreeSet<>();
    Set<String> fields = new TreeSet<>();
    boolean addressVaries = false;
    for (Tried one : tried) {
      Expected second = records.expectedLater(one.row).orElse(one.first);
      topics.add(one.first.topic());
      addressVaries |=
          !one.first.topic().equals(second.topic())
              || !Arrays.equals(one.first.key().bytes(), second.key().bytes());
      Map<String, String> before = byName(one.first);
      Map<String, String> after = byName(second);
      fields.addAll(Maps.difference(before, after).entriesDiffering().keySet());
      fields.addAll(Sets.symmetricDifference(before.keySet(), after.keySet()));
    }
    return new Result(topics, fields, addressVaries);
  }

  private static Map<String, String> byName(Expected record) {
    RowFields value = record.value();
    return value == null ? Map.of() : value.byName();
  }
}
