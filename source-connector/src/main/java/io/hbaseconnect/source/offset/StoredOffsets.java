package io.hbaseconnect.source.offset;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.hadoop.hbase.TableName;
import org.apache.kafka.connect.errors.ConnectException;

/** What a starting task has found in one table's slots, by task number. */
public final class StoredOffsets {
  public static final StoredOffsets NONE = new StoredOffsets(Map.of());

  private final Map<Integer, SourceOffset> slots;
  private final RangeWatermarks covered;

  StoredOffsets(Map<Integer, SourceOffset> slots) {
    this.slots = Map.copyOf(slots);
    covered =
        slots.values().stream()
            .map(SourceOffset::covered)
            .reduce(RangeWatermarks.NONE, RangeWatermarks::merge);
  }

  /** Throws a {@link ConnectException} that names the partition at fault. */
  public static StoredOffsets read(
      TableName table, Map<Map<String, String>, Map<String, Object>> offsets) {
    Map<Integer, SourceOffset> slots = new HashMap<>();
    for (SourcePartition slot : SourcePartition.all(table)) {
      Map<String, Object> offset = offsets.get(slot.partition());
      try {
        if (offset != null) {
          slots.put(slot.task(), OffsetFormat.read(offset));
        }
      } catch (IllegalArgumentException e) {
        throw new ConnectException(
            "Cannot resume from the offset for "
                + slot.partition()
                + ". "
                + e.getMessage()
                + " Alter or reset it, or use the plugin that wrote it.",
            e);
      }
    }
    return new StoredOffsets(slots);
  }

  /** The facts of a task's slot that no other has overtaken. */
  RangeWatermarks own(int task) {
    SourceOffset own = slots.get(task);
    return own == null ? RangeWatermarks.NONE : own.covered().withoutOutdated(covered);
  }

  boolean isEmpty() {
    return slots.isEmpty();
  }

  /** The newest comes first, as a slot that no task uses any more keeps its last. */
  List<TopicForm> forms() {
    return new TreeMap<>(slots)
        .values().stream()
            .sorted(Comparator.comparingLong(SourceOffset::newest).reversed())
            .map(SourceOffset::form)
            .filter(Objects::nonNull)
            .toList();
  }

  public List<JournalPosition> journalPositions() {
    return slots.values().stream().map(SourceOffset::journal).filter(Objects::nonNull).toList();
  }

  /** Whether any keys have their record in the state table. */
  public boolean namesState() {
    return !covered.states(KeyRange.ALL).isEmpty();
  }

  /** How far the table had been read when its last offsets were stored. */
  public RangeWatermarks covered() {
    return covered;
  }
}
