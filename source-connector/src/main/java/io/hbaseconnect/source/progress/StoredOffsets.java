package io.hbaseconnect.source.progress;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.hadoop.hbase.TableName;
import org.apache.kafka.connect.errors.ConnectException;

/** What a starting task has found in one table's slots, by task number. */
public record StoredOffsets(Map<Integer, Offset> slots) {
  public static final StoredOffsets NONE = new StoredOffsets(Map.of());

  /** Throws a {@link ConnectException} that names the partition at fault. */
  public static StoredOffsets read(
      TableName table, Map<Map<String, String>, Map<String, Object>> offsets) {
    Map<Integer, Offset> slots = new HashMap<>();
    for (Slot slot : Slot.all(table)) {
      Map<String, Object> offset = offsets.get(slot.partition());
      try {
        if (offset != null) {
          slots.put(slot.task(), Offsets.read(offset));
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

  /** Whether it matters to this task if a slot's last transaction was committed. */
  public boolean areInDoubt(int task, Span share) {
    return !own(task, Offset::covered).equals(own(task, Offset::certain))
        || !merged(Offset::covered).pieces(share).equals(merged(Offset::certain).pieces(share));
  }

  /** The facts of a task's slot that no certain one has overtaken. */
  Coverage own(int task, Function<Offset, Coverage> part) {
    return part.apply(slots.getOrDefault(task, Offset.NONE))
        .withoutOutdated(merged(Offset::certain));
  }

  Coverage merged(Function<Offset, Coverage> part) {
    return slots.values().stream().map(part).reduce(Coverage.NONE, Coverage::merge);
  }
}
