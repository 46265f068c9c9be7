package io.hbaseconnect.source.form;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Joiner;
import io.hbaseconnect.common.config.MappingSettings;
import io.hbaseconnect.common.mapping.Type;
import io.hbaseconnect.source.config.DecodeSettings;
import io.hbaseconnect.source.decode.SentSchema;
import io.hbaseconnect.source.offset.TopicForm;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.TableName;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Remembers the schema of a topic's values, and judges each change of a field's type before a
 * record has it.
 */
final class ValueSchemaKeeper {
  private static final Logger log = LoggerFactory.getLogger(ValueSchemaKeeper.class);
  private static final String REMEDY =
      "Give the field a new name in the mapping, so that it is sent as a new field. Or give the"
          + " connector a new topic and reset its offsets.";

  private final TableName table;
  private final DecodeSettings settings;
  private @Nullable Sent sent;

  private record Sent(TopicForm.ValueSchema stored, Schema schema) {}

  /** The stored forms come newest first. */
  ValueSchemaKeeper(TableName table, DecodeSettings settings, List<TopicForm> forms) {
    this.table = table;
    this.settings = settings;

    sent =
        latest(forms)
            .map(stored -> new Sent(stored, SentSchema.schemaOf(stored.type(), table, settings)))
            .orElse(null);
  }

  /** Null until the topic may have records. */
  @Nullable SentSchema sent() {
    return sent == null
        ? null
        : new SentSchema(sent.schema, settings.namesRegistry() || hasSameSettings(sent));
  }

  TopicForm.@Nullable ValueSchema stored() {
    return sent == null ? null : sent.stored;
  }

  /**
   * Notes that the topic gets values of this schema. Throws if the config names a registry, and the
   * catalog has changed a type so that its readers cannot follow.
   */
  void keep(Schema schema) {
    Type type = SentSchema.typeOf(schema);
    if (sent != null) {
      judge(
          TypeChange.between(sent.stored.type(), type),
          settings.namesRegistry() && hasSameSettings(sent));
    }
    sent = new Sent(new TopicForm.ValueSchema(settings.digests().schema(), type), schema);
  }

  private void judge(List<TypeChange> changes, boolean strict) {
    List<TypeChange> breaking = changes.stream().filter(change -> !change.isCompatible()).toList();
    if (!breaking.isEmpty()) {
      String problem =
          describe(breaking)
              + " A schema registry refuses that, or consumers with a fixed schema misread the"
              + " field. ";
      if (strict) {
        throw new ConnectException(
            problem
                + "No such record was sent. "
                + REMEDY
                + " To change the type all the same, give the new one in the connector's own "
                + MappingSettings.COLUMNS
                + ".");
      }
      log.warn("{}If the topic has either, stop the connector. {}", problem, REMEDY);
    } else if (!changes.isEmpty()) {
      log.info(
          "{} Avro's rules accept that. If a registry refuses it for another format: {}",
          describe(changes),
          REMEDY);
    }
  }

  private String describe(List<TypeChange> changes) {
    return "In the records of table " + table + ", " + Joiner.on(", and ").join(changes) + ".";
  }

  private boolean hasSameSettings(Sent last) {
    return last.stored.settings().equals(settings.digests().schema());
  }

  /**
   * Under one config a schema only grows, so the task that had the latest catalog entry knows most.
   */
  private static Optional<TopicForm.ValueSchema> latest(List<TopicForm> forms) {
    List<TopicForm.Value> values =
        forms.stream().map(TopicForm::value).filter(value -> value.schema() != null).toList();
    return values.stream()
        .filter(value -> schemaOf(value).settings().equals(schemaOf(values.get(0)).settings()))
        .max(
            comparingLong(TopicForm.Value::revision)
                .thenComparingInt(value -> schemaOf(value).type().children().size()))
        .map(ValueSchemaKeeper::schemaOf);
  }

  private static TopicForm.ValueSchema schemaOf(TopicForm.Value value) {
    return requireNonNull(value.schema());
  }
}
