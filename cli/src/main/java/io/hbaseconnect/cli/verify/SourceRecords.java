package io.hbaseconnect.cli.verify;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import io.hbaseconnect.cli.compare.RowFields;
import io.hbaseconnect.cli.worker.LoadedConverter;
import io.hbaseconnect.cli.worker.RecordConverters;
import io.hbaseconnect.cli.worker.TransformChain;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.Field;
import io.hbaseconnect.source.config.TableConfig;
import io.hbaseconnect.source.decode.DecodedRow;
import io.hbaseconnect.source.feed.Origin;
import io.hbaseconnect.source.inspect.SourceTable;
import io.hbaseconnect.source.send.OutputFormat;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Puts one table's rows and its topic's records into the same form. */
final class SourceRecords {
  static final String TABLE_HEADER = "hbase.table";

  /** It changes each part of a time, however that is written. */
  private static final long LATER_MILLIS = Duration.parse("P400DT1H1M1.001S").toMillis();

  private final TableConfig config;
  private final TransformChain<SourceRecord> transforms;
  private final ExactReader keys;
  private final ExactReader values;
  private final LoadedConverter headerConverter;
  private final OutputFormat format;
  private final Set<String> headers = new TreeSet<>();
  private final Set<String> leftOut = new TreeSet<>();
  private boolean dropsTableHeader;

  /** The last record that a row leaves in a topic. Its value is null for a delete. */
  record Expected(String topic, RowFields key, @Nullable RowFields value) {}

  SourceRecords(
      SourceTable table, RecordConverters converters, TransformChain<SourceRecord> transforms) {
    this.transforms = transforms;
    config = table.config();
    keys = new ExactReader(converters.key());
    values = new ExactReader(converters.value());
    headerConverter = converters.header();
    format = OutputFormat.of(config);
    for (Entry entry : table.decoder().tableMapping().written().entries()) {
      if (entry.field() instanceof Field.Kafka kafka && kafka.part() == Field.Part.HEADERS) {
        headers.add(String.join(".", kafka.path()));
      }
    }
  }

  /** To be called before any record is compared, like {@link #compareHeadersOf}. */
  void leaveOut(Collection<String> fields) {
    leftOut.addAll(fields);
  }

  /** A transform can add headers, or move fields to them. */
  void compareHeadersOf(DecodedRow row) {
    last(row, Origin.SNAPSHOT)
        .ifPresent(
            record -> {
              dropsTableHeader |= record.headers().lastWithName(TABLE_HEADER) == null;
              Streams.stream(record.headers())
                  .map(header -> header.key())
                  .filter(name -> !name.startsWith("hbase."))
                  .forEach(headers::add);
            });
  }

  /** By the rows that {@link #compareHeadersOf} has seen. */
  boolean dropsTableHeader() {
    return dropsTableHeader;
  }

  /** Nothing if the transforms drop it. Throws a {@link DataException} if one fails on it. */
  Optional<Expected> expected(DecodedRow row) {
    return last(row, Origin.SNAPSHOT).map(this::asReadBack);
  }

  /** The same row as it would come at another time, by another way and at another offset. */
  Optional<Expected> expectedLater(DecodedRow row) {
    return last(
            new DecodedRow(
                row.key(),
                row.value(),
                row.keyOnly(),
                row.timestamp() + LATER_MILLIS,
                row.stampsRecord(),
                row.headers()),
            Origin.POLL)
        .map(this::asReadBack);
  }

  /** What the row's delete would leave. Nothing if the transforms drop it. Throws as above. */
  Optional<Expected> withdrawal(DecodedRow row) {
    return expected(
        new DecodedRow(
            row.key(), null, row.keyOnly(), row.timestamp(), row.stampsRecord(), Map.of()));
  }

  /** The key of a row that has no record of its own to tell it. */
  RowFields key(DecodedRow row) {
    try {
      return withdrawal(row).map(Expected::key).orElseGet(() -> untransformedKey(row));
    } catch (DataException e) {
      return untransformedKey(row);
    }
  }

  /** Throws for bytes that the converter cannot read. */
  SchemaAndValue key(ConsumerRecord<byte[], byte[]> record) {
    return keys.read(record, record.key());
  }

  /** Null for a tombstone or a delete event. Throws for bytes that the converter cannot read. */
  @Nullable RowFields value(ConsumerRecord<byte[], byte[]> record) {
    RowFields fields = record.value() == null ? null : open(values.read(record, record.value()));
    for (String name : headers) {
      Header header = record.headers().lastHeader(name);
      if (fields != null && header != null) {
        fields.addHeader(name, headerConverter.readHeader(record.topic(), name, header.value()));
      }
    }
    return fields == null ? null : fields.without(leftOut);
  }

  private RowFields untransformedKey(DecodedRow row) {
    return RowFields.of(keys.asReadBack(config.topic(), row.key()));
  }

  /** A delete is an event, if the format has one, and then a tombstone. */
  private Optional<SourceRecord> last(DecodedRow row, Origin origin) {
    SourceRecord record = row.value() == null ? transform(row, origin) : null;
    if (record == null) {
      SchemaAndValue value = format.value(row, origin);
      record = value == null ? null : transform(row.withValue(value), origin);
    }
    return Optional.ofNullable(record);
  }

  private @Nullable SourceRecord transform(DecodedRow row, Origin origin) {
    return transforms.apply(
        row.toRecord(
            config.table(),
            config.topic(),
            Map.of(),
            Map.of("position", row.timestamp()),
            origin.header()));
  }

  private Expected asReadBack(SourceRecord record) {
    String topic = requireNonNull(record.topic());
    RowFields fields =
        record.value() == null
            ? null
            : open(
                values.asReadBack(topic, new SchemaAndValue(record.valueSchema(), record.value())));
    for (String name : headers) {
      var header = record.headers().lastWithName(name);
      if (fields != null && header != null) {
        fields.addHeader(
            name,
            headerConverter.headerAsReadBack(
                topic, name, new SchemaAndValue(header.schema(), header.value())));
      }
    }
    return new Expected(
        topic,
        RowFields.of(keys.asReadBack(topic, new SchemaAndValue(record.keySchema(), record.key()))),
        fields == null ? null : fields.without(leftOut));
  }

  @SuppressWarnings(
      "ReferenceEquality") // An envelope's row is a struct or a map, which needs no schema.
  private @Nullable RowFields open(SchemaAndValue value) {
    Object row;
    try {
      row = format.open(value.value());
    } catch (DataException noEnvelope) {
      if (transforms.isEmpty()) {
        throw noEnvelope;
      }
      row = value.value();
    }
    return row == null
        ? null
        : RowFields.of(row == value.value() ? value : new SchemaAndValue(null, row));
  }
}
