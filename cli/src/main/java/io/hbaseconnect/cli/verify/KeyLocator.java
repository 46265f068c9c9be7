package io.hbaseconnect.cli.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import io.hbaseconnect.cli.compare.RowFields;
import io.hbaseconnect.common.record.ConnectValue;
import io.hbaseconnect.source.inspect.SourceTable;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.json.JsonConverter;
import org.jspecify.annotations.Nullable;

/** Leads from a record's key back to the row or cell that has it. */
final class KeyLocator {
  private static final JsonMapper JSON = new JsonMapper();

  private final SourceTable table;
  private final SourceRecords records;
  private final boolean readsJson;
  private final JsonConverter typing = new JsonConverter();

  KeyLocator(SourceTable table, SourceRecords records, boolean readsJson) {
    this.table = table;
    this.records = records;
    this.readsJson = readsJson;
    typing.configure(Map.of(), true);
  }

  /** The row, without its cells. Nothing unless the source would give it this very key. */
  Optional<SourceTable.Row> locate(SchemaAndValue key) {
    try {
      Object shaped = shaped(new ConnectValue(key.value(), key.schema()).plain());
      byte[] expected = RowFields.of(key).bytes();
      return table
          .locate(key.schema() == null && readsJson ? typed(shaped) : ConnectValue.of(shaped))
          .filter(
              row ->
                  row.decoded() != null
                      && Arrays.equals(records.key(row.decoded()).bytes(), expected));
    } catch (DataException otherForm) {
      return Optional.empty();
    }
  }

  /** A transform often takes a key's only field out of its struct, or puts it into one. */
  private @Nullable Object shaped(@Nullable Object key) {
    Schema schema = table.decoder().keySchema();
    if (key instanceof Map<?, ?> fields) {
      return schema.type() != Schema.Type.STRUCT && fields.size() == 1
          ? Iterables.getOnlyElement(fields.values())
          : key;
    }
    return schema.type() == Schema.Type.STRUCT && schema.fields().size() == 1
        ? Collections.singletonMap(schema.fields().get(0).name(), key)
        : key;
  }

  /** JSON without a schema has lost the types of bytes, times and decimals. */
  private ConnectValue typed(@Nullable Object key) {
    ObjectNode envelope = JSON.createObjectNode();
    envelope.set("schema", typing.asJsonSchema(table.decoder().keySchema()));
    envelope.putPOJO("payload", key);
    SchemaAndValue typed = typing.toConnectData("", envelope.toString().getBytes(UTF_8));
    return new ConnectValue(typed.value(), typed.schema());
  }
}
