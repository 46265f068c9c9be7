package io.hbaseconnect.source.send;

import static java.util.Objects.requireNonNull;

import io.hbaseconnect.common.Version;
import io.hbaseconnect.source.decode.DecodedRow;
import io.hbaseconnect.source.decode.RawRow;
import io.hbaseconnect.source.feed.Origin;
import java.time.InstantSource;
import java.util.Map;
import org.apache.hadoop.hbase.TableName;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/**
 * Debezium's change envelope. HBase does not tell a new row from a changed one, so both are
 * updates: a consumer may trust a create to have no earlier row. Of the earlier row only the key is
 * known. {@code before} has that and is not null, which Flink would refuse.
 */
final class DebeziumOutput implements OutputFormat {
  private static final String OP = "op";
  private static final String AFTER = "after";

  /** The envelope's own fields as JSON, without the names of connector and table. */
  private static final int FRAME_BYTES = 200;

  private static final Schema SOURCE =
      SchemaBuilder.struct()
          .name("hbase.Source")
          .field("version", Schema.STRING_SCHEMA)
          .field("connector", Schema.STRING_SCHEMA)
          .field("name", Schema.STRING_SCHEMA)
          .field("ts_ms", Schema.INT64_SCHEMA)
          .field("snapshot", Schema.STRING_SCHEMA)
          .field("db", Schema.STRING_SCHEMA)
          .field("table", Schema.STRING_SCHEMA)
          .build();

  private final TableName table;
  private final String connector;
  private final InstantSource clock;
  private @Nullable Schema envelope;

  DebeziumOutput(TableName table, String connector, InstantSource clock) {
    this.table = table;
    this.connector = connector;
    this.clock = clock;
  }

  @Override
  public SchemaAndValue value(DecodedRow row, Origin origin) {
    Struct keyOnly = requireNonNull(row.keyOnly());
    SchemaAndValue after = row.value();
    boolean read = after != null && origin == Origin.SNAPSHOT;
    long now = clock.millis();
    // Only a delete marker has a time. Consumers that order by time must not take the rest for old.
    long changedAt =
        after == null && (origin == Origin.SWEEP || origin == Origin.RESEND)
            ? now
            : row.timestamp();
    Struct value =
        new Struct(envelope(keyOnly.schema()))
            .put("before", read ? null : keyOnly)
            .put(AFTER, after == null ? null : after.value())
            .put("source", source(changedAt, read))
            .put(OP, after == null ? "d" : read ? "r" : "u")
            .put("ts_ms", now);
    return new SchemaAndValue(value.schema(), value);
  }

  @Override
  public @Nullable Object open(@Nullable Object value) {
    if (value == null) {
      return null;
    } else if (value instanceof Struct struct
        && struct.schema().field(OP) != null
        && struct.schema().field(AFTER) != null) {
      return struct.get(AFTER);
    } else if (value instanceof Map<?, ?> map && map.containsKey(OP) && map.containsKey("source")) {
      return map.get(AFTER);
    }
    throw new DataException("The value is no Debezium envelope.");
  }

  /** The key is there twice more, in {@code before} and {@code after}. */
  @Override
  public long addedBytes(RawRow row) {
    return FRAME_BYTES + connector.length() + table.getName().length + 2L * row.row().length;
  }

  private Struct source(long changedAt, boolean snapshot) {
    return new Struct(SOURCE)
        .put("version", Version.CURRENT)
        .put("connector", "hbase")
        .put("name", connector)
        .put("ts_ms", changedAt)
        .put("snapshot", Boolean.toString(snapshot))
        .put("db", table.getNamespaceAsString())
        .put("table", table.getQualifierAsString());
  }

  /** Debezium's transforms and its JDBC sink know an envelope by the end of its schema's name. */
  @SuppressWarnings("ReferenceEquality") // The rows of one decoder share their schema.
  private Schema envelope(Schema row) {
    if (envelope == null || envelope.field(AFTER).schema() != row) {
      envelope =
          SchemaBuilder.struct()
              .name(row.name().replaceFirst("Value$", "Envelope"))
              .field("before", row)
              .field(AFTER, row)
              .field("source", SOURCE)
              .field(OP, Schema.STRING_SCHEMA)
              .field("ts_ms", Schema.OPTIONAL_INT64_SCHEMA)
              .build();
    }
    return envelope;
  }
}
