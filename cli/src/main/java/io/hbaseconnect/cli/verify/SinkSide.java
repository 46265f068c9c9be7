package io.hbaseconnect.cli.verify;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.hbaseconnect.cli.compare.CellFormats;
import io.hbaseconnect.cli.compare.Example;
import io.hbaseconnect.cli.compare.ExpectedRow;
import io.hbaseconnect.cli.compare.ExpectedRow.WrongCell;
import io.hbaseconnect.cli.compare.RowRepair;
import io.hbaseconnect.cli.compare.StoredCell;
import io.hbaseconnect.cli.compare.Verdict;
import io.hbaseconnect.cli.spill.Fact;
import io.hbaseconnect.cli.verify.Pipeline.KeyComparison;
import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.common.codec.KeyCodec;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.Field;
import io.hbaseconnect.common.mapping.Format;
import io.hbaseconnect.common.mapping.KeyForm;
import io.hbaseconnect.common.mapping.Place;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.config.TopicConfig;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.validation.RowBounds;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** One table of a sink, and the changes that its topics have for it. Facts are keyed by row. */
final class SinkSide {
  private static final KeyForm TEXT_KEY =
      new KeyForm(List.of(Entry.of(Field.Kafka.KEY, Place.Role.KEY).with(Format.RAW)), "", 0);

  private final VerifyContext context;
  private final SinkTranslation translation;
  private final SinkRepairs repairs;
  private final TableName name;
  private final SinkTable table;
  private final List<KeyRange> ranges;
  private final IdentityHashMap<TopicConfig, CellFormats> catalog = new IdentityHashMap<>();
  private Look look = new Look(0, false, false, false, Set.of());

  /**
   * What holds for the comparisons after the topics have been read.
   *
   * @param at a time that the region servers had reached before that
   * @param unreadRecords whether the sink may have written a record that cannot be translated here
   * @param leftOut the columns that are not compared
   */
  record Look(
      long at,
      boolean lostStart,
      boolean unreadRecords,
      boolean keysFromClock,
      Set<Column> leftOut) {}

  /** The lane is any that leads to the table. */
  SinkSide(
      VerifyContext context,
      SinkTranslation translation,
      SinkRepairs repairs,
      SinkTranslation.Lane lane) {
    this.context = context;
    this.translation = translation;
    this.repairs = repairs;
    name = lane.table();
    table = new SinkTable(context.client(), name, lane.config().guardFamily());
    ranges =
        RowBounds.of(
            context.chosen().start(),
            context.chosen().stop(),
            new KeyCodec(requireNonNullElse(lane.inferred().entry().key(), TEXT_KEY)));
    if (!table.exists()) {
      context.findings().note("The table " + name + " does not exist.");
    }
  }

  void topicsRead(Look latest) {
    look = latest;
  }

  boolean isChosen(byte[] row) {
    return ranges.stream().anyMatch(range -> range.contains(new RowKey(row)));
  }

  void scan(Consumer<Fact> facts) {
    ranges.forEach(range -> table.scan(range, (row, body) -> facts.accept(fact(row, body))));
  }

  void fetch(List<Fact> addresses, Consumer<Fact> facts) {
    table.fetch(
        addresses.stream().map(Fact::body).toList(), (row, body) -> facts.accept(fact(row, body)));
  }

  KeyComparison compare(byte[] row, byte[] inTable) {
    return new Comparison(row, SinkTable.cells(inTable));
  }

  private Fact fact(byte[] row, byte[] body) {
    return new Fact(new TableKey(name, row).bytes(), body);
  }

  private final class Comparison implements KeyComparison {
    private final byte[] row;
    private final Optional<Map<Column, StoredCell>> stored;
    private final ExpectedRow expected = new ExpectedRow();
    private @Nullable String topic;
    private boolean mayBeUndone;

    Comparison(byte[] row, Optional<Map<Column, StoredCell>> stored) {
      this.row = row;
      this.stored = stored;
    }

    @Override
    public void add(byte[] inTopic) {
      ChangeBytes.Origin origin = ChangeBytes.apply(inTopic, row, expected, translation);
      topic = origin.routedTopic();
      mayBeUndone |= translation.mayBeUndone(name, origin.position());
    }

    /** With timestamps of their own, the records that are lost can outrank those that are left. */
    @Override
    public Verdict verdict() {
      ExpectedRow.Judgement judgement = judge();
      if ((look.keysFromClock || mayBeUndone) && judgement.verdict().isDifference()) {
        return look.keysFromClock ? Verdict.CLOCK_KEYS : Verdict.OVERTAKEN;
      }
      boolean lostMayMatter =
          !expected.isNamed()
              || judgement.wrong().stream().anyMatch(cell -> cell.timestamp() != RowChange.CLOCK);
      return judgement.verdict().isDifference() && look.lostStart && lostMayMatter
          ? Verdict.LOST_START
          : judgement.verdict();
    }

    @Override
    public byte[] address() {
      return row;
    }

    @Override
    public Example example() {
      Map<String, String> inTopic = new HashMap<>();
      Map<String, String> inTable = new HashMap<>();
      if (!expected.isNamed()) {
        stored
            .orElseThrow()
            .forEach(
                (column, cell) ->
                    inTable.put(column.toString(), Bytes.toStringBinary(cell.value())));
      }
      for (WrongCell cell : judge().wrong()) {
        Column column = cell.column();
        Optional<byte[]> wanted = Optional.ofNullable(cell.expected());
        Optional<byte[]> found = Optional.ofNullable(cell.stored()).map(StoredCell::value);
        Function<byte[], String> decoded = value -> formats().text(column, value);
        // Reading can round the difference away, and then only the bytes show it.
        Function<byte[], String> text =
            wanted.map(decoded).equals(found.map(decoded)) ? Bytes::toStringBinary : decoded;
        wanted.map(text).ifPresent(value -> inTopic.put(column.toString(), value));
        found.map(text).ifPresent(value -> inTable.put(column.toString(), value));
      }
      return Example.of(verdict(), name, Bytes.toStringBinary(row), inTopic, inTable);
    }

    @Override
    public boolean repair() {
      List<WrongCell> wrong = judge().wrong();
      if (!expected.isNamed()) {
        return remove();
      } else if (!table.exists() || !wrong.stream().allMatch(this::isInCatalog)) {
        context
            .findings()
            .note(
                "Only the sink creates tables and records new columns in the catalog. Let it run"
                    + " before you repair the rest.");
        return false;
      }
      return repairs.add(RowRepair.of(name, row, wrong, look.at), formats());
    }

    private boolean remove() {
      if (repairs.deletesExtra() && !look.unreadRecords) {
        return repairs.add(RowRepair.removal(name, row, stored.orElseThrow(), look.at), formats());
      }
      context
          .findings()
          .note(
              repairs.deletesExtra()
                  ? "No extra row is deleted, as it may be from a bad record that the sink has"
                      + " written. If the sink has refused them all, add --allow-bad-records."
                  : "A repair leaves the rows alone that the topic does not name. To remove them,"
                      + " add --delete-extra.");
      return false;
    }

    /** A reader would misread a cell whose format the catalog lacks. */
    private boolean isInCatalog(WrongCell cell) {
      TopicConfig config = translation.lane(name, requireNonNull(topic)).config();
      return cell.expected() == null
          || config.mapping().catalogTable().isEmpty()
          || catalog
              .computeIfAbsent(config, unused -> new CellFormats(translation.stored(name, config)))
              .of(cell.column())
              .equals(formats().of(cell.column()));
    }

    private ExpectedRow.Judgement judge() {
      return stored
          .map(
              cells ->
                  expected.judge(
                      cells,
                      formats(),
                      column -> table.expiredBefore(column, System.currentTimeMillis()),
                      look.leftOut))
          .orElse(new ExpectedRow.Judgement(Verdict.UNREADABLE, List.of()));
    }

    private CellFormats formats() {
      return topic == null
          ? new CellFormats(CatalogEntry.EMPTY)
          : translation.lane(name, topic).formats();
    }
  }
}
