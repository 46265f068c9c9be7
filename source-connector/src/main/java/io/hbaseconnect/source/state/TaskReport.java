package io.hbaseconnect.source.state;

import static java.util.stream.Collectors.toCollection;

import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.state.StateRows.Kind;
import io.hbaseconnect.source.state.StateStore.StateCell;
import java.time.Duration;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * What a running task says of one table, every few seconds, for the command line.
 *
 * @param deliveredUpTo Kafka has every change that a poll can find before this time; negative
 *     during the snapshot
 * @param metrics by their names in JMX
 */
public record TaskReport(StateRange split, long deliveredUpTo, Map<String, Long> metrics) {
  public static final Duration INTERVAL = Duration.ofSeconds(2);

  /**
   * Beside the metrics: 1 if the topic has kept a form of its keys that config and catalog no
   * longer give.
   */
  public static final String OTHER_KEYS = "other-keys";

  /** Beside the metrics, this and the topic's name, unless a transform may change that. */
  public static final String TOPIC = "topic:";

  /**
   * Beside the metrics: 1 while the topic may lack any row, because it is new or its records have
   * changed.
   */
  public static final String REFILLS = "refills";

  /** Beside the metrics, this and each id of the split. They tell connectors of one name apart. */
  public static final String STATE = "state:";

  /** A task that has not reported for so long has stopped. */
  private static final Duration STALE = Duration.ofSeconds(10);

  /** The reports of the tasks that run now, by the region servers' time. */
  public static List<TaskReport> readFresh(StateStore store, StateRows rows, long serverMillis) {
    List<StateCell> cells = store.within(List.of(rows.span(StateRows.MESSAGES, Kind.REPORT)));
    return cells.stream()
        .filter(cell -> serverMillis - cell.timestamp() < STALE.toMillis())
        .map(cell -> StateFormat.readReport(cell.value()))
        .toList();
  }

  /**
   * Of reports on the same keys, those with an id that a connector's offsets name. The others are a
   * namesake's.
   */
  public static List<TaskReport> own(List<TaskReport> reports, Set<Long> named) {
    List<StateRange> covered =
        reports.stream()
            .filter(report -> !Collections.disjoint(report.ids(), named))
            .map(TaskReport::split)
            .toList();
    return reports.stream()
        .filter(
            report ->
                !Collections.disjoint(report.ids(), named) || !report.split.isCoveredBy(covered))
        .toList();
  }

  /** The time up to which Kafka has a table's changes. Nothing unless each key has a report. */
  public static OptionalLong deliveredUpTo(List<TaskReport> reports) {
    return StateRange.of(KeyRange.ALL).isCoveredBy(reports.stream().map(TaskReport::split).toList())
        ? reports.stream().mapToLong(TaskReport::deliveredUpTo).min()
        : OptionalLong.empty();
  }

  /** 0 for one that the task's release does not have. */
  public long metric(String name) {
    return metrics.getOrDefault(name, 0L);
  }

  public Optional<String> topic() {
    return named(TOPIC).findFirst();
  }

  /** None if the task's release does not say. */
  public Set<Long> ids() {
    return named(STATE).map(HexFormat::fromHexDigitsToLong).collect(toCollection(TreeSet::new));
  }

  private Stream<String> named(String prefix) {
    return metrics.keySet().stream()
        .filter(name -> name.startsWith(prefix))
        .map(name -> name.substring(prefix.length()));
  }

  /** The cell that replaces a task's last report. The region server dates it. */
  public StateCell toCell(StateRows rows, int task) {
    return new StateCell(
        Bytes.add(rows.row(StateRows.MESSAGES, Kind.REPORT), Bytes.toBytes((short) task)),
        ids().stream().findFirst().map(Bytes::toBytes).orElse(new byte[0]),
        HConstants.LATEST_TIMESTAMP,
        StateFormat.write(this));
  }
}
