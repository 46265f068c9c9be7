package io.hbaseconnect.source.decode;

import io.hbaseconnect.common.codec.BadValue;
import io.hbaseconnect.common.codec.KeyCodec;
import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.Field;
import io.hbaseconnect.common.mapping.Kind;
import io.hbaseconnect.common.mapping.Place;
import io.hbaseconnect.common.mapping.TableMapping;
import io.hbaseconnect.common.mapping.Type;
import io.hbaseconnect.source.config.SettingDigests;
import io.hbaseconnect.source.filter.FilterConditions;
import io.hbaseconnect.source.filter.RowFilter;
import io.hbaseconnect.source.offset.TopicForm;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** A mapping compiled for one state of a table's description. It does no I/O and is thread-safe. */
public final class RowDecoder {
  private final TableDescription known;
  private final TableMapping tableMapping;
  private final List<Binding> bindings;
  private final ValuePlan plan;
  private final Schema valueSchema;
  private final boolean projects;
  private final KeyReader keys;
  private final CellRouter router;
  private final RowFilter filter;
  private final RowDigest digest;
  private final boolean filtered;
  private final boolean subTable;
  private final @Nullable Stamp stamp;
  private final @Nullable RelationalRows relational;

  /** The field of a {@code :timestamp} entry. */
  private record Stamp(ValueSlot target, Kind kind, boolean stampsRecord) {
    Object of(long millis) {
      return switch (kind) {
        case LONG -> millis;
        case DATE -> LocalDate.ofInstant(Instant.ofEpochMilli(millis), ZoneOffset.UTC);
        default -> Instant.ofEpochMilli(millis);
      };
    }
  }

  /** Throws an {@link InvalidSetting} if the settings do not fit what is known of the table. */
  public RowDecoder(TableDescription known, FilterConditions conditions) {
    this.known = known;
    tableMapping = known.tableMapping();
    subTable = tableMapping.written().isSubTable();
    plan = new ValuePlan(known, tableMapping);
    bindings = Bindings.of(known, tableMapping, conditions);
    keys = new KeyReader(known, tableMapping, bindings, plan);
    stamp =
        bindings.stream()
            .filter(binding -> binding.place() == Place.Role.TIMESTAMP)
            .findFirst()
            .map(binding -> stamp(binding.entry(), plan))
            .orElse(null);
    digest = new RowDigest(known, tableMapping);
    router = new CellRouter(known, tableMapping, bindings, plan, digest);
    filter = conditions.bind(plan.operands());
    filtered = !conditions.isEmpty();
    relational = known.settings().relational() ? new RelationalRows(known, keys, plan) : null;
    Schema mapped = relational == null ? plan.schema() : relational.schema();
    Schema sorted = plan.sortedSchema(known::arrival);
    SentSchema sent = known.sentSchema();
    Schema extended =
        sent == null
            ? mapped
            : sent.extendedBy(relational == null ? sorted : relational.schemaAround(sorted));
    projects = !extended.equals(mapped);
    valueSchema = projects ? extended : mapped;
  }

  public TableDescription description() {
    return known;
  }

  public TableMapping tableMapping() {
    return tableMapping;
  }

  /** Whether a record is one cell, and not a row. */
  public boolean isSubTable() {
    return subTable;
  }

  /** Whether a record's key tells the cells of a row apart. */
  public boolean keyHasQualifier() {
    return tableMapping.written().at(Place.Role.QUALIFIER).isPresent();
  }

  /** Whether a sink's first record may yet give the keys another form. */
  public boolean guessesKey() {
    List<Entry> parts = tableMapping.written().keyParts();
    boolean typed =
        known.settings().mapping().hasMapping()
            && !parts.isEmpty()
            && parts.stream().allMatch(part -> part.type() != null);
    return !typed
        && known.catalog().key() == null
        && known.settings().mapping().catalogTable().isPresent();
  }

  /** Whether the value lacks fields, because the row key that holds them cannot be read apart. */
  public boolean losesKeyFields() {
    return keys.losesFields();
  }

  public KeyCodec keyCodec() {
    return keys.codec();
  }

  public Schema keySchema() {
    return keys.schema();
  }

  public Schema valueSchema() {
    return valueSchema;
  }

  /** The value's fields that come from the row key, a family's name or a qualifier. */
  public Set<String> addressFields() {
    return plan.addressFields();
  }

  public boolean isFiltered() {
    return filtered;
  }

  public RowFilter filter() {
    return filter;
  }

  /**
   * Whether the table may have a family that the mapping reads. If not, there is nothing to scan.
   */
  public boolean readsAnything() {
    return router.readsAnything();
  }

  /** The families that the mapping reads, as far as they are known. */
  public List<byte[]> families() {
    return router.familyNames();
  }

  /** Narrows a scan to the mapped columns. */
  public Scan select(Scan scan) {
    router.select(scan, false);
    return scan;
  }

  /** Narrows a scan to the families of the mapped columns, which is as far as a raw one can be. */
  public Scan selectFamilies(Scan scan) {
    router.select(scan, true);
    return scan;
  }

  /** Whether a cell or delete marker can change a record. */
  public boolean concerns(Cell cell) {
    return router.concerns(cell);
  }

  /**
   * Whether a cell is left out although nobody has chosen that. With {@code mapping.fields}, all
   * that it does not list is left out on purpose.
   */
  boolean isUnmapped(Cell cell) {
    return tableMapping.fields().isEmpty() && router.isUnmapped(cell);
  }

  /** The digest of a row that is known to match the filter. */
  public long digest(RawRow raw) {
    return digest.of(raw.cells(), router);
  }

  /**
   * Whether a row matches the filter. One that a pattern cannot decide is for {@link TableDecoder}
   * to refuse.
   */
  public boolean matches(RawRow raw) {
    try {
      return !filtered || filter.test(read(raw).plain());
    } catch (BadValue undecided) {
      return true;
    }
  }

  public TopicForm.Key describedKey() {
    return keys.described();
  }

  /** Whether a catalog entry could give a row other fields or types. */
  public boolean guesses() {
    return known.isRaw() || !guessedPlaces().isEmpty();
  }

  /**
   * The key of an address's record as text, with its types. The state holds a digest of it, so it
   * is a stored format.
   */
  public String describeKey(byte[] row, @Nullable Column column) {
    SchemaAndValue key =
        (column != null) != subTable
            ? null
            : read(column == null
                    ? RawRow.missingRow(row, 0)
                    : RawRow.deleted(row, column.family(), column.qualifier(), 0))
                .key();
    return key == null ? "" : describe(key.schema(), key.value());
  }

  private static String describe(Schema schema, @Nullable Object value) {
    if (value instanceof Struct struct) {
      return schema.fields().stream()
          .map(field -> field.name() + "=" + describe(field.schema(), struct.get(field)))
          .toList()
          .toString();
    }
    return schema.type()
        + " "
        + (value instanceof byte[] bytes
            ? HexFormat.of().formatHex(bytes)
            : value instanceof java.util.Date time ? time.toInstant() : value);
  }

  /** The places that have a field although nothing records their type. */
  public List<Place> guessedPlaces() {
    return bindings.stream()
        .filter(
            binding ->
                binding.use() == Binding.Use.READ && binding.source() == Binding.Source.GUESSED)
        .map(Binding::place)
        .filter(place -> !(place instanceof Place.Role))
        .toList();
  }

  /** Stands for the fields with their places and formats, whether or not a cell has been met. */
  public String fieldsDigest() {
    return SettingDigests.of(
        Stream.concat(keyCodec().form().parts().stream(), bindings.stream().map(Binding::entry)));
  }

  DecodeBuffer read(RawRow raw) {
    DecodeBuffer buffer = new DecodeBuffer(plan.size(), filtered);
    for (Cell cell : raw.cells()) {
      router.find(cell).read(cell, buffer);
    }
    keys.read(raw.row(), raw.family(), raw.qualifier(), buffer);
    if (stamp != null && buffer.exists()) {
      try {
        buffer.set(stamp.target, stamp.of(buffer.newest()));
      } catch (BadValue e) {
        buffer.fail("the timestamp", stamp.kind, e);
      }
    }
    return buffer;
  }

  DecodedRow finish(DecodeBuffer buffer, SchemaAndValue key, long changedAt) {
    Object value =
        buffer.exists() && filter.test(buffer.plain()) ? plan.value(buffer.values()) : null;
    DecodedRow plain =
        new DecodedRow(
            key,
            value == null ? null : new SchemaAndValue(plan.schema(), value),
            null,
            Math.max(0, Math.max(buffer.newest(), changedAt)),
            stamp != null && stamp.stampsRecord,
            value == null ? Map.of() : plan.headers(buffer.values()));
    DecodedRow row = relational == null ? plain : relational.of(plain, buffer.values());
    return projects ? row.projectedTo(valueSchema) : row;
  }

  private static Stamp stamp(Entry entry, ValuePlan plan) {
    Kind written = entry.format().type().kind();
    Kind kind = written == Kind.LONG || written == Kind.DATE ? written : Kind.TIMESTAMP;
    return new Stamp(
        plan.add(entry.field(), entry.place(), entry.format().with(Type.of(kind)), null),
        kind,
        entry.field().equals(Field.Kafka.TIMESTAMP));
  }
}
