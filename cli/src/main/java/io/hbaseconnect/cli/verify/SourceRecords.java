package io.hbaseconnect.cli.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.hbaseconnect.cli.compare.RowFields;
import io.hbaseconnect.cli.worker.RecordConverters;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.Field;
import io.hbaseconnect.common.record.ConnectValue;
import io.hbaseconnect.source.decode.DecodedRow;
import io.hbaseconnect.source.feed.Origin;
import io.hbaseconnect.source.inspect.SourceTable;
import io.hbaseconnect.source.send.OutputFormat;
import io.hbaseconnect.source.state.StateKey;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.json.JsonConverter;
import org.jspecify.annotations.Nullable;

/** Puts one table's rows and its topic's records into the same form. */
final class SourceRecords {
  private static final JsonMapper JSON = new JsonMapper();

  private final SourceTable table;
  private final RecordConverters converters;
  private final String topic;
  private final OutputFormat format;
  private final List<String> headers;
  private final JsonConverter typing = new JsonConverter();

  SourceRecords(SourceTable table, RecordConverters converters) {
    this.table = table;
    this.converters = converters;
    topic = table.config().topic();
    format = OutputFormat.of(table.config());
    headers =
        table.decoder().tableMapping().written().entries().stream()
            .map(Entry::field)
            .flatMap(
                field ->
                    field instanceof Field.Kafka kafka && kafka.part() == Field.Part.HEADERS
                        ? Stream.of(String.join(".", kafka.path()))
                        : Stream.empty())
            .toList();
    typing.configure(Map.of(), true);
  }

  RowFields key(DecodedRow row) {
    return RowFields.of(converters.key().asReadBack(topic, row.key()));
  }

  /** Null for a row that should have a tombstone, or no record. */
  @Nullable RowFields value(DecodedRow row) {
    if (row.value() == null) {
      return null;
    }
    RowFields fields =
        open(
            converters
                .value()
                .asReadBack(topic, requireNonNull(format.value(row, Origin.SNAPSHOT))));
    if (fields != null) {
      row.headers()
          .forEach(
              (name, header) ->
                  fields.addHeader(
                      name, converters.header().headerAsReadBack(topic, name, header)));
    }
    return fields;
  }

  /** Null for a tombstone or a delete event. Throws for bytes that the converter cannot read. */
  @Nullable RowFields value(ConsumerRecord<byte[], byte[]> record) {
    RowFields fields =
        record.value() == null ? null : open(converters.value().read(record, record.value()));
    for (String name : headers) {
      Header header = record.headers().lastHeader(name);
      if (fields != null && header != null) {
        fields.addHeader(name, converters.header().readHeader(topic, name, header.value()));
      }
    }
    return fields;
  }

  /** The row or cell that has this record key, if the mapping can give one such a key. */
  Optional<StateKey> locate(SchemaAndValue key) {
    try {
      SchemaAndValue typed =
          key.schema() == null && converters.key().isJson() ? typed(key.value()) : key;
      byte[] expected = RowFields.of(key).bytes();
      return table
          .locate(new ConnectValue(typed.value(), typed.schema()))
          .filter(
              row -> row.decoded() != null && Arrays.equals(key(row.decoded()).bytes(), expected))
          .map(SourceTable.Row::address);
    } catch (DataException otherForm) {
      return Optional.empty();
    }
  }

  /** JSON without a schema has lost the types of bytes, times and decimals. */
  private SchemaAndValue typed(@Nullable Object key) {
    ObjectNode envelope = JSON.createObjectNode();
    envelope.set("schema", typing.asJsonSchema(table.decoder().keySchema()));
    envelope.set("payload", JSON.valueToTree(key));
    return typing.toConnectData(topic, envelope.toString().getBytes(UTF_8));
  }

  @SuppressWarnings(
      "ReferenceEquality") // An envelope's row is a struct or a map, which needs no schema.
  private @Nullable RowFields open(SchemaAndValue value) {
    Object row = format.open(value.value());
    return row == null
        ? null
        : RowFields.of(row == value.value() ? value : new SchemaAndValue(null, row));
  }
}
