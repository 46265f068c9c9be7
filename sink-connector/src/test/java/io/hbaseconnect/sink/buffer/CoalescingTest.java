package io.hbaseconnect.sink.buffer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.sink.change.CellEdit;
import io.hbaseconnect.sink.change.EditPacker;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.config.TopicConfigs;
import io.hbaseconnect.sink.offset.PartitionOffsetTracker;
import io.hbaseconnect.sink.table.WritePolicy;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;

/** Folding alone, against records applied one at a time. */
class CoalescingTest {
  private static final EditPacker PACKER = new EditPacker();
  private static final byte[] ROW = {'k'};
  private static final Column TEXT = Column.parse("d:text");
  private static final Column COUNT = Column.parse("d:count");
  private static final List<Column> COLUMNS =
      List.of(TEXT, COUNT, Column.parse("e:x"), Column.parse("v:x"), Column.parse("v:y"));
  private static final WritePolicy POLICY =
      new WritePolicy(new TopicConfigs(Map.of()).of("t"), true, false);

  @Property(tries = 3000, seed = "20261225")
  void anyBatchesAndReplaysLeaveWhatOneAtATimeLeaves(@ForAll long seed, @ForAll boolean stamped) {
    Random random = new Random(seed);
    List<RowChange.Action> actions = someActions(random, stamped);
    List<RowChange> changes =
        Stream.generate(() -> change(random, actions, stamped))
            .limit(1 + random.nextInt(30))
            .toList();
    RowModel expected = new RowModel(COLUMNS);
    changes.forEach(expected::apply);

    RowModel actual = new RowModel(COLUMNS);
    PartitionOffsetTracker tracker = new PartitionOffsetTracker();
    RowQueue queue = new RowQueue(ByteBuffer.wrap(ROW));
    long marker = -1;
    for (int next = 0; next < changes.size() || !queue.isEmpty(); ) {
      int step = random.nextInt(40);
      if (step
          == 0) { // A crash: the buffer is lost, and any offset up to the marker is the committed
        // one.
        queue = new RowQueue(ByteBuffer.wrap(ROW));
        next = random.nextInt((int) marker + 2);
      } else if (step < 32 && next < changes.size()) {
        queue.add(buffered(tracker, next, changes.get(next)));
        next++;
      } else if (!queue.isEmpty()) {
        ChangeGroup group = queue.take(RowModel::isVersioned);
        long applied = marker;
        int covered =
            (int)
                group.members().stream()
                    .filter(member -> member.tracked().position().offset() <= applied)
                    .count();
        if (step == 39) {
          queue.putBack(group.members(), random.nextBoolean());
        } else if (covered < group.members().size()) {
          group.changesAfter(covered, RowModel::isVersioned).forEach(actual::apply);
          marker = group.last().tracked().position().offset();
        }
      }
    }

    assertThat(actual.visible()).isEqualTo(expected.visible());
  }

  @Test
  void incrementsOfInterleavedPartitionsTakeOneWriteEach() {
    RowQueue queue = new RowQueue(ByteBuffer.wrap(ROW));
    List<PartitionOffsetTracker> partitions =
        List.of(new PartitionOffsetTracker(), new PartitionOffsetTracker());
    IntStream.range(0, 100)
        .forEach(i -> queue.add(buffered(partitions.get(i % 2), i, increment(1 + i % 2))));

    assertThat(
            Stream.generate(() -> queue.take(column -> false))
                .limit(2)
                .map(group -> Bytes.toLong(group.changes().get(0).edits().get(0).value())))
        .containsExactly(50L, 100L);
    assertThat(queue.isEmpty()).isTrue();
  }

  @Test
  void lastRowDeleteTakesAllBeforeItInOneWrite() {
    RowQueue queue = new RowQueue(ByteBuffer.wrap(ROW));
    PartitionOffsetTracker tracker = new PartitionOffsetTracker();
    RowChange delete =
        new RowChange(
            ROW, RowChange.Action.DELETE_ROW, List.of(), null, RowChange.CLOCK, false, null);
    IntStream.range(0, 9)
        .forEach(i -> queue.add(buffered(tracker, i, i % 2 == 0 ? increment(1) : delete)));

    ChangeGroup group = queue.take(column -> false);

    assertThat(group.members()).hasSize(8);
    assertThat(group.changes()).containsExactly(delete);
  }

  @Test
  void recordsOfARefusedWriteGoOneByOne() {
    RowQueue queue = new RowQueue(ByteBuffer.wrap(ROW));
    PartitionOffsetTracker tracker = new PartitionOffsetTracker();
    IntStream.range(0, 2).forEach(i -> queue.add(buffered(tracker, i, increment(1))));
    queue.putBack(queue.take(column -> false).members(), true);
    IntStream.range(2, 5).forEach(i -> queue.add(buffered(tracker, i, increment(1))));

    assertThat(Stream.generate(() -> queue.take(column -> false).members().size()).limit(3))
        .containsExactly(1, 1, 3);
  }

  private static RowChange increment(long amount) {
    return new RowChange(
        ROW,
        RowChange.Action.INCREMENT,
        List.of(CellEdit.write(COUNT, Bytes.toBytes(amount), null)),
        null,
        RowChange.CLOCK,
        false,
        null);
  }

  private static BufferedChange buffered(
      PartitionOffsetTracker tracker, long offset, RowChange change) {
    return BufferedChange.of(
        tracker.add(new SinkRecord("t", 0, null, null, null, null, offset), 0),
        0,
        change,
        POLICY,
        PACKER,
        false,
        0);
  }

  /** Few modes make long runs that fold, and many make boundaries. */
  private static List<RowChange.Action> someActions(Random random, boolean stamped) {
    List<RowChange.Action> all = new ArrayList<>(List.of(RowChange.Action.values()));
    all.removeIf(
        action ->
            stamped && (action == RowChange.Action.APPEND || action == RowChange.Action.INCREMENT));
    Collections.shuffle(all, random);
    return all.subList(0, 1 + random.nextInt(all.size()));
  }

  private static RowChange change(Random random, List<RowChange.Action> actions, boolean stamped) {
    RowChange.Action action = actions.get(random.nextInt(actions.size()));
    byte[] digits = Integer.toString(random.nextInt(100)).getBytes(UTF_8);
    List<Column> some = COLUMNS.stream().filter(column -> random.nextInt(3) == 0).toList();
    List<CellEdit> edits =
        switch (action) {
          case APPEND -> List.of(CellEdit.write(TEXT, digits, null));
          case INCREMENT -> increment(random.nextInt(9) - 3).edits();
          case DELETE_ROW -> List.of();
          case DELETE_FAMILIES -> some.stream().map(CellEdit::delete).toList();
          case EDIT, REPLACE ->
              some.stream()
                  .map(
                      column ->
                          switch (random.nextInt(4)) {
                            case 0 -> CellEdit.delete(column);
                            case 1 ->
                                action == RowChange.Action.REPLACE
                                    ? CellEdit.keep(column)
                                    : CellEdit.write(column, digits, null);
                            default -> CellEdit.write(column, digits, null);
                          })
                  .toList();
        };
    return new RowChange(
        ROW, action, edits, null, stamped ? 1 + random.nextInt(6) : RowChange.CLOCK, false, null);
  }
}
