package io.hbaseconnect.source.form;

import com.google.common.collect.ImmutableSet;
import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.common.config.MappingSettings;
import io.hbaseconnect.common.mapping.Place;
import io.hbaseconnect.source.config.DecodeSettings;
import io.hbaseconnect.source.decode.KeyForms;
import io.hbaseconnect.source.decode.RowDecoder;
import io.hbaseconnect.source.decode.TableDecoder;
import io.hbaseconnect.source.decode.TableDescription;
import io.hbaseconnect.source.offset.TopicForm;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds each new decoder to the form of the records that its topic already has. The keys keep their
 * form, the values keep their fields, and a catalog entry that is lost stops the table. Only a
 * change of the connector's own settings lifts that.
 */
public final class TopicFormKeeper implements TableDecoder.Constraint {
  private static final Logger log = LoggerFactory.getLogger(TopicFormKeeper.class);

  private final TableDecoder table;
  private final Consumer<TopicForm> store;
  private final Consumer<RowDecoder> check;
  private final Set<Place> met = new HashSet<>();
  private final ValueSchemaKeeper schemas;
  private volatile boolean hasRows;
  private boolean settled;
  private TopicForm.@Nullable Key key;
  private TopicForm.@Nullable Value value;
  private boolean warned;

  private TopicFormKeeper(
      TableDecoder table,
      List<TopicForm> stored,
      Consumer<TopicForm> store,
      Consumer<RowDecoder> check) {
    this.table = table;
    this.store = store;
    this.check = check;
    DecodeSettings settings = table.current().description().settings();
    schemas = new ValueSchemaKeeper(table.current().description().table(), settings, stored);
    hasRows = schemas.sent() != null;
    for (TopicForm form : stored) {
      met.addAll(form.value().met());
      if (key == null && form.key().settings().equals(settings.digests().key())) {
        key = form.key();
      }
      if (value == null && form.value().settings().equals(settings.digests().value())) {
        value = form.value();
      }
    }
  }

  /**
   * Holds a decoder to its topic's form, which settles with the first record.
   *
   * @param stored what earlier tasks have sent, the newest first
   * @param resumes whether there are offsets, of which the older versions hold no form
   * @param store is told the form before a record has it
   * @param check runs on the present mapping, and on each later one before it decodes a row
   */
  public static TopicFormKeeper hold(
      TableDecoder table,
      List<TopicForm> stored,
      boolean resumes,
      Consumer<TopicForm> store,
      Consumer<RowDecoder> check) {
    TopicFormKeeper keeper = new TopicFormKeeper(table, stored, store, check);
    table.holdTo(keeper);
    if (resumes) {
      if (stored.isEmpty()) {
        TopicForm.Key described = table.current().describedKey();
        keeper.key =
            new TopicForm.Key(
                described.settings(), KeyForms.unrecorded(described.row()), described.names());
      }
      table.refresh();
      keeper.settled = true;
    }
    keeper.admit(table.current());
    return keeper;
  }

  public TableDecoder decoder() {
    return table;
  }

  /**
   * Settles the form as soon as any task may send a record, so that one whose keys have no rows yet
   * does not take up a later form than the others.
   */
  public void settleOnce(BooleanSupplier tableHasRows) {
    boolean meetsRows = !hasRows && tableHasRows.getAsBoolean();
    synchronized (table) {
      if (meetsRows || (!settled && !table.current().guessesKey())) {
        table.refresh();
        hasRows = hasRows || meetsRows;
        settled = true;
        keep(table.current());
      }
    }
  }

  /** Whether the topic has kept a form of its keys that config and catalog no longer give. */
  public boolean keepsOtherKeys() {
    RowDecoder current = table.current();
    TopicForm.Key kept = current.description().topicKey();
    return kept != null && !kept.equals(current.describedKey());
  }

  @Override
  public void admit(RowDecoder compiled) {
    requireEntry(compiled);
    check.accept(compiled);
    if (settled) {
      keep(compiled);
    }
  }

  @Override
  public void decodes(RowDecoder current) {
    if (!hasRows) {
      hasRows = true;
      settled = true;
      keep(current);
    }
  }

  @Override
  public TableDescription complete(TableDescription known) {
    return new TableDescription(
        known.table(),
        known.settings(),
        known.catalog(),
        known.families(),
        ImmutableSet.<Place>builder().addAll(known.met()).addAll(met).build(),
        key,
        value != null && value.raw(),
        schemas.sent());
  }

  /** An entry's revision only rises, unless the entry is deleted or can no longer be read. */
  private void requireEntry(RowDecoder decoder) {
    TableDescription known = decoder.description();
    CatalogEntry entry = known.catalog();
    if (value != null
        && entry.revision() < value.revision()
        && !decoder.fieldsDigest().equals(value.fields())) {
      MappingSettings mapping = known.settings().mapping();
      throw new ConnectException(
          "The records of table "
              + known.table()
              + " were read with its mapping \""
              + mapping.name()
              + "\" in the catalog table "
              + mapping.catalogTable().map(Object::toString).orElse("")
              + ", which has been deleted or may no longer be read. New records would lose fields"
              + " or misread cells. Restore the entry or the right to read it, and restart the"
              + " task. Or give the fields and their types in "
              + MappingSettings.COLUMNS
              + ".");
    }
  }

  /** Whether the table has had rows. Until then no schema was sent, and the next can be any. */
  public boolean hasRows() {
    return hasRows;
  }

  /** Notes that the topic gets this decoder's records. Throws if their types cannot go there. */
  private void keep(RowDecoder decoder) {
    if (hasRows) {
      schemas.keep(decoder.valueSchema());
    }
    TableDescription known = decoder.description();
    key = key == null ? decoder.describedKey() : key;
    if (!warned && !key.equals(decoder.describedKey())) {
      warned = true;
      log.warn(
          "The keys of table {} are now described as {}, but its topic keeps them as {}. To change"
              + " over, reset the connector's offsets and give it a new topic.",
          known.table(),
          decoder.describedKey().row(),
          key.row());
    }
    // With a registry, maps are expected that no cell has shown. Until a schema holds the order of
    // the fields, counting those as met would move them before the ones that were sent.
    if (hasRows || !known.settings().namesRegistry()) {
      met.addAll(decoder.guessedPlaces());
    }
    value =
        new TopicForm.Value(
            known.settings().digests().value(),
            known.catalog().revision(),
            decoder.fieldsDigest(),
            known.isRaw() || known.sentRaw(),
            Set.copyOf(met),
            schemas.stored());
    store.accept(new TopicForm(key, value));
  }
}
