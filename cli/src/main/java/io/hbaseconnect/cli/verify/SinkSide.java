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
import io.hbaseconnect.sink.change.RecordPosition;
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
import java.util.function.Consumer;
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
  private long lookedAt;
  private boolean lostStart;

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

  /** Says what holds for the comparisons after the topics have been read. */
  void topicsRead(long serverMillisBefore, boolean anyLostStart) {
    lookedAt = serverMillisBefore;
    lostStart = anyLostStart;
  }

  boolean isChosen(byte[] row) {
    return ranges.stream().anyMatch(range -> range.contains(new RowKey(row)));
  }

  void scan(Consumer<Fact> facts) {
    ranges.forEach(
        range ->
            table.scan(
                range,
                (row, body) -> facts.accept(new Fact(new TableKey(name, row).bytes(), body))));
  }

  List<byte[]> fetch(List<byte[]> rows) {
    return table.fetch(rows);
  }

  KeyComparison compare(byte[] row, byte[] inTable) {
    return new Comparison(row, SinkTable.cells(inTable));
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
      RecordPosition record = ChangeBytes.apply(inTopic, row, expected, translation);
      topic = record.topic();
      mayBeUndone |= translation.mayBeUndone(name, record);
    }

    /** With timestamps of their own, the records that are lost can outrank those that are left. */
    @Override
    public Verdict verdict() {
      ExpectedRow.Judgement judgement = judge();
      if (mayBeUndone && judgement.verdict().isDifference()) {
        return Verdict.OVERTAKEN;
      }
      boolean lostMayMatter =
          !expected.isNamed()
              || judgement.wrong().stream().anyMatch(cell -> cell.timestamp() != RowChange.CLOCK);
      return judgement.verdict().isDifference() && lostStart && lostMayMatter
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
        Optional.ofNullable(cell.expected())
            .ifPresent(
                value ->
                    inTopic.put(cell.column().toString(), formats().text(cell.column(), value)));
        Optional.ofNullable(cell.stored())
            .ifPresent(
                found ->
                    inTable.put(
                        cell.column().toString(), formats().text(cell.column(), found.value())));
      }
      return Example.of(verdict(), name, Bytes.toStringBinary(row), inTopic, inTable);
    }

    @Override
    public boolean repair() {
      List<WrongCell> wrong = judge().wrong();
      if (!expected.isNamed()) {
        context.findings().note("A repair leaves the rows alone that the topic does not name.");
        return false;
      } else if (!table.exists() || !wrong.stream().allMatch(this::isInCatalog)) {
        context
            .findings()
            .note(
                "Only the sink creates tables and records new columns in the catalog. Let it run"
                    + " before you repair the rest.");
        return false;
      }
      return repairs.add(RowRepair.of(name, row, wrong, lookedAt), formats());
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
                      column -> table.expiredBefore(column, System.currentTimeMillis())))
          .orElse(new ExpectedRow.Judgement(Verdict.UNREADABLE, List.of()));
    }

    private CellFormats formats() {
      return topic == null
          ? new CellFormats(CatalogEntry.EMPTY)
          : translation.lane(name, topic).formats();
    }
  }
}
