package io.hbaseconnect.source.send;

import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.SourcePartition;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.source.SourceRecord;

/** Says that a task has sent every change of its split of a table before the time {@code done}. */
public record Heartbeat(
    String topic, String connector, SourcePartition slot, KeyRange range, long done) {
  private static final Schema SCHEMA =
      SchemaBuilder.struct()
          .name("hbase.Heartbeat")
          .version(1)
          .field("connector", Schema.STRING_SCHEMA)
          .field("table", Schema.STRING_SCHEMA)
          .field("task", Schema.INT32_SCHEMA)
          .field("start", Schema.STRING_SCHEMA)
          .field("stop", Schema.OPTIONAL_STRING_SCHEMA)
          .field("done", Timestamp.SCHEMA)
          .build();

  SourceRecord toRecord(Map<String, ?> partition, Map<String, ?> offset) {
    Struct value =
        new Struct(SCHEMA)
            .put("connector", connector)
            .put("table", slot.table().getNameAsString())
            .put("task", slot.task())
            .put("start", range.start().toString())
            .put("stop", Objects.toString(range.stop(), null))
            .put("done", Timestamp.toLogical(Timestamp.SCHEMA, done));
    return new SourceRecord(
        partition,
        offset,
        topic,
        Schema.STRING_SCHEMA,
        connector + "/" + slot.table() + "/" + slot.task(),
        SCHEMA,
        value);
  }
}
