package io.hbaseconnect.sink;

import static java.util.stream.Collectors.joining;

import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.sink.buffer.BufferedChange;
import io.hbaseconnect.sink.buffer.TakenRow;
import io.hbaseconnect.sink.change.CellEdit;
import io.hbaseconnect.sink.change.EditPacker;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.config.TopicConfigs;
import io.hbaseconnect.sink.offset.PartitionOffsetTracker;
import io.hbaseconnect.sink.table.WritePolicy;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.kafka.connect.sink.SinkRecord;

/** Buffered changes of one partition, for tests. */
public final class Changes {
  public final PartitionOffsetTracker tracker = new PartitionOffsetTracker();
  private final WritePolicy policy;
  private final EditPacker packer = new EditPacker();
  private long offset;

  public Changes(Map<String, String> settings) {
    TopicConfigs topics = new TopicConfigs(settings);
    policy = new WritePolicy(topics.of("t"), topics.isGuarded(topics.of("t")), false);
  }

  public BufferedChange put(String row, String value, long now) {
    RowChange change =
        new RowChange(
            Bytes.toBytes(row),
            RowChange.Action.EDIT,
            List.of(CellEdit.write(Column.parse("d:v"), Bytes.toBytes(value), null)),
            null,
            RowChange.CLOCK,
            false,
            null);
    return buffered(change, now);
  }

  public BufferedChange buffered(RowChange change, long now) {
    return BufferedChange.of(
        tracker.add(new SinkRecord("t", 0, null, null, null, null, offset++), now),
        0,
        change,
        policy,
        packer,
        false,
        now);
  }

  /** As in {@code a=1 b=2}. */
  public static String show(List<TakenRow> rows) {
    return rows.stream()
        .flatMap(row -> row.group().changes().stream())
        .map(
            change ->
                Bytes.toString(change.row()) + "=" + Bytes.toString(change.edits().get(0).value()))
        .collect(joining(" "));
  }
}
