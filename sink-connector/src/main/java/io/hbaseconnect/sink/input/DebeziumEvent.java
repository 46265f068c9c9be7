package io.hbaseconnect.sink.input;

import io.hbaseconnect.common.codec.Texts;
import io.hbaseconnect.common.mapping.Field;
import io.hbaseconnect.common.record.ConnectValue;
import io.hbaseconnect.common.record.RecordView;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * One of Debezium's changes. A database may log only the primary key of the old row, and Debezium
 * then fills the other columns of {@code before} with nulls, zeros or their defaults.
 *
 * @param keyColumns the record key, if it has fields or is their JSON text
 * @param connector the name of Debezium's connector, or empty
 */
record DebeziumEvent(
    Operation operation,
    RecordView view,
    ConnectValue before,
    ConnectValue keyColumns,
    boolean isDocument,
    String connector,
    UnavailableValue placeholder)
    implements ChangeEvent {
  /** Empty values, and zero as a decimal, an interval, a time and a timestamp. */
  private static final Pattern FILLER_TEXT =
      Pattern.compile("|\\{}|AA==|P0Y0M0DT0H0M0S|0[0:.+Z]*+|1970-01-01[T 0:.+Z]*+");

  @Override
  public RecordView viewOf(ConnectValue row) {
    return view.with(row);
  }

  /** A record key without fields stands for the columns that hold its value. */
  @Override
  public Set<String> primaryKey() {
    Set<String> names = new HashSet<>();
    Object key = view.key().value();
    if (keyColumns.hasFields()) {
      RecordFields.forEach(Field.Kafka.KEY, keyColumns, (name, value) -> names.add(name));
    } else if (key instanceof String || key instanceof Number) {
      RecordFields.forEach(
          Field.Kafka.VALUE,
          view.value(),
          (name, column) -> {
            Object value = column.value();
            if ((value instanceof String || value instanceof Number)
                && Texts.of(value).equals(Texts.of(key))) {
              names.add(name);
            }
          });
    }
    return names;
  }

  /** Any record key serves. */
  @Override
  public boolean hasKey() {
    return view.key().value() != null;
  }

  @Override
  public String keySetting() {
    return "keep Debezium's record keys";
  }

  /** An update that names no connector may be any program's, which can leave columns out. */
  @Override
  public boolean isWhole() {
    return operation != Operation.UPDATE || !connector.isEmpty();
  }

  @Override
  public boolean mayLackLargeColumns() {
    return false;
  }

  @Override
  public Set<String> labelled() {
    return Set.of();
  }

  @Override
  public String table() {
    return DebeziumFormat.table(view);
  }

  /** A new primary key comes as a delete and an insert. */
  @Override
  public boolean changesKey() {
    return false;
  }

  @Override
  public Set<String> certainColumns() {
    Set<String> names = primaryKey();
    RecordFields.forEach(
        Field.Kafka.VALUE,
        before,
        (name, column) -> {
          if (isDocument || !mayBeFiller(column)) {
            names.add(name);
          }
        });
    return names;
  }

  /**
   * Only a primary key is ever logged alone, and never by MySQL. Elsewhere one real value outside
   * that key shows that the row is whole, with all its zeros, unless it may be a default.
   */
  @Override
  public boolean isBeforeWhole() {
    boolean postgres = connector.equals("postgresql");
    if (isDocument || connector.equals("mysql") || connector.equals("mariadb")) {
      return true;
    } else if (!hasKey()) {
      // A lone value may be a primary key whose record key has been lost on the way.
      return !postgres || certainColumns().size() > 1;
    }
    Set<String> key = primaryKey();
    boolean hidesDefaults = postgres && before.schema() == null;
    return !key.isEmpty() && !key.containsAll(certainColumns()) && !hidesDefaults;
  }

  /** Debezium leaves no column out: it sends its placeholder. */
  @Override
  public Set<String> tableColumns() {
    return Set.of();
  }

  @Override
  public boolean repeatsDelete() {
    return view.record().value() == null;
  }

  /** Each table has its own topic, unless the user has merged them on purpose. */
  @Override
  public @Nullable String sourceTable() {
    return null;
  }

  @Override
  public RecordView viewFrom(String sourceTable) {
    return view;
  }

  @Override
  public @Nullable Object transaction() {
    return Envelopes.field(Envelopes.field(view.envelope(), "source"), "txId").value();
  }

  @Override
  public String wholeRowsSetting() {
    return isDocument
        ? "(capture.mode=change_streams_update_full_with_pre_image)"
        : "(REPLICA IDENTITY FULL) and send them with their schemas";
  }

  private boolean mayBeFiller(ConnectValue column) {
    Object value = column.value();
    if (value == null
        || placeholder.matches(value)
        || (column.schema() != null && Objects.deepEquals(value, column.schema().defaultValue()))) {
      return true;
    } else if (value instanceof String text) {
      return FILLER_TEXT.matcher(text).matches();
    } else if (value instanceof Number number) {
      return number.doubleValue() == 0;
    } else if (value instanceof Boolean flag) {
      return !flag;
    } else if (value instanceof java.util.Date) {
      return Instant.EPOCH.equals(ConnectValue.of(value).plain());
    } else if (value instanceof ByteBuffer buffer) {
      return isZero(Bytes.getBytes(buffer));
    } else if (value instanceof byte[] bytes) {
      return isZero(bytes);
    }
    ConnectValue unscaled = column.field("value"); // A decimal of variable scale.
    return unscaled != null ? mayBeFiller(unscaled) : column.elements().isEmpty();
  }

  private static boolean isZero(byte[] bytes) {
    return Bytes.equals(bytes, new byte[bytes.length]);
  }
}
