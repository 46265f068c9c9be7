package io.hbaseconnect.sink.buffer;

import io.hbaseconnect.common.codec.Json;
import io.hbaseconnect.sink.change.EditPacker;
import io.hbaseconnect.sink.change.RecordPosition;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.offset.PartitionOffsetTracker.TrackedRecord;
import io.hbaseconnect.sink.table.WritePolicy;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * A change that waits for HBase.
 *
 * @param row as {@link RecordPosition#row}
 * @param size its bytes in a request
 * @param weight about the heap that it holds on to, with its record if a report may need that
 * @param arrival by the task's ticker
 */
public record BufferedChange(
    TrackedRecord tracked,
    int row,
    RowChange change,
    WritePolicy policy,
    long size,
    long weight,
    long arrival) {
  private static final int RECORD_OVERHEAD = 450;
  private static final int OBJECT_OVERHEAD = 48;

  public static BufferedChange of(
      TrackedRecord tracked,
      int row,
      RowChange change,
      WritePolicy policy,
      EditPacker packer,
      boolean keepsRecord,
      long now) {
    long size = change.size();
    EditPacker.Packed packed = packer.pack(change, size);
    long weight = RECORD_OVERHEAD + packed.weight();
    if (!keepsRecord) {
      tracked.forgetRecord();
    } else if (row <= 1) { // A record weighs once.
      SinkRecord record = tracked.record();
      weight += RECORD_OVERHEAD + weight(record.key(), 0) + weight(record.value(), 0);
      for (Header header : record.headers()) {
        weight += weight(header.value(), 0);
      }
    }
    return new BufferedChange(tracked, row, packed.change(), policy, size, weight, now);
  }

  public RecordPosition position() {
    return tracked.position().atRow(row);
  }

  /** Contents count twice, as the worker keeps a record's bytes for the dead letter topic. */
  private static long weight(@Nullable Object value, int depth) {
    long weight = OBJECT_OVERHEAD;
    if (value instanceof String text) {
      weight += 2L * text.length();
    } else if (value instanceof byte[] bytes) {
      weight += 2L * bytes.length;
    } else if (value instanceof ByteBuffer bytes) {
      weight += 2L * bytes.remaining();
    } else if (value instanceof Number || depth > Json.MAX_DEPTH) {
      return weight;
    } else if (value instanceof Struct struct) {
      for (org.apache.kafka.connect.data.Field field : struct.schema().fields()) {
        weight += weight(struct.get(field), depth + 1);
      }
    } else if (value instanceof Map<?, ?> map) {
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        weight += weight(entry.getKey(), depth + 1) + weight(entry.getValue(), depth + 1);
      }
    } else if (value instanceof List<?> list) {
      for (Object element : list) {
        weight += weight(element, depth + 1);
      }
    }
    return weight;
  }
}
