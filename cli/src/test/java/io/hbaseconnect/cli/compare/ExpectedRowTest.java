package io.hbaseconnect.cli.compare;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.common.mapping.Encoding;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.Field;
import io.hbaseconnect.common.mapping.Format;
import io.hbaseconnect.common.mapping.Mapping;
import io.hbaseconnect.common.mapping.Type;
import io.hbaseconnect.sink.change.CellEdit;
import io.hbaseconnect.sink.change.RecordPosition;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.change.RowChange.Action;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpectedRowTest {
  private static final byte[] ROW = {'r'};
  private static final long CLOCK = RowChange.CLOCK;
  private static final CellFormats TEXT = new CellFormats(CatalogEntry.EMPTY);

  private final ExpectedRow row = new ExpectedRow();

  @Test
  void laterRecordsWinAndOtherColumnsAreNotJudged() {
    apply(Action.EDIT, CLOCK, "a=1", "b=1");
    apply(Action.EDIT, CLOCK, "a=2", "b");
    assertThat(verdict("a=2", "other=9")).isEqualTo(Verdict.EQUAL);
    assertThat(verdict("a=1")).isEqualTo(Verdict.DIFFERENT);
    assertThat(verdict("a=2", "b=1")).isEqualTo(Verdict.DIFFERENT);
    assertThat(verdict()).isEqualTo(Verdict.MISSING);
  }

  @Test
  void rowDeleteAndReplaceJudgeEveryColumn() {
    apply(Action.EDIT, CLOCK, "a=1");
    apply(Action.DELETE_ROW, CLOCK);
    assertThat(verdict()).isEqualTo(Verdict.GONE);
    assertThat(verdict("other=9")).isEqualTo(Verdict.EXTRA);
    apply(Action.EDIT, CLOCK, "a=1");
    apply(Action.REPLACE, CLOCK, "b=2");
    assertThat(verdict("b=2")).isEqualTo(Verdict.EQUAL);
    assertThat(verdict("a=1", "b=2")).isEqualTo(Verdict.DIFFERENT);
  }

  @Test
  void rowThatNoRecordNamesIsExtra() {
    assertThat(verdict("a=1")).isEqualTo(Verdict.EXTRA);
  }

  @Test
  void timestampsDecideAndEqualOnesFollowTheRecords() {
    apply(Action.EDIT, 20, "a=new");
    apply(Action.DELETE_ROW, 10);
    apply(Action.EDIT, 5, "a=old", "b=hidden");
    apply(Action.EDIT, 10, "c=after");
    assertThat(verdict("a=new", "c=after")).isEqualTo(Verdict.EQUAL);
    apply(Action.DELETE_ROW, RowChange.NEWEST);
    assertThat(verdict()).isEqualTo(Verdict.GONE);
  }

  @Test
  void replacementHidesALatePutOnlyOfAColumnThatItFound() {
    apply(Action.DELETE_ROW, 5);
    apply(Action.EDIT, 10, "found=1");
    apply(Action.REPLACE, 20, "a=2");
    apply(Action.EDIT, 15, "found=late", "b=late");
    apply(Action.EDIT, 4, "c=deleted");
    assertThat(verdict("a=2", "b=late")).isEqualTo(Verdict.EQUAL);
  }

  @Test
  void logOrderHoldsPastATombstoneWithoutATime() {
    Stream.of(
            change(Action.EDIT, 20, "a=first"),
            change(Action.EDIT, RowChange.NEWEST, "b"),
            change(Action.EDIT, 10, "a=last"))
        .map(
            plain ->
                new RowChange(
                    ROW,
                    plain.action(),
                    plain.edits(),
                    null,
                    plain.timestamp(),
                    false,
                    null,
                    true,
                    RowChange.FOREVER))
        .forEach(change -> row.apply(change, new RecordPosition("t", 0, 0, 100)));
    assertThat(verdict("a=last")).isEqualTo(Verdict.EQUAL);
  }

  @Test
  void counterIsNeverEqualUntilARecordSetsIt() {
    apply(Action.INCREMENT, CLOCK, "n=1");
    assertThat(verdict("n=1")).isEqualTo(Verdict.ACCUMULATED);
    apply(Action.EDIT, CLOCK, "n=5");
    assertThat(verdict("n=5")).isEqualTo(Verdict.EQUAL);
  }

  @Test
  void differenceBetweenPartitionsOrAfterTheTimeToLiveIsNotJudged() {
    apply(Action.EDIT, CLOCK, "a=1");
    assertThat(row.judge(Map.of(), TEXT, column -> 101, Set.of()).verdict())
        .isEqualTo(Verdict.EXPIRED);
    row.apply(change(Action.EDIT, CLOCK, "a=2"), new RecordPosition("t", 1, 0, 100));
    assertThat(verdict("a=1")).isEqualTo(Verdict.UNORDERED);
  }

  @Test
  void cellFromBeforeItsColumnWidenedIsEqual() {
    Column column = Column.of("d", "n");
    Format wide = new Format(Type.LONG, Encoding.BYTES, null);
    CellFormats formats =
        new CellFormats(CatalogEntry.EMPTY.with(Entry.of(Field.Named.of("n"), column).with(wide)));
    assertThat(formats.isSame(column, Bytes.toBytes(7L), Bytes.toBytes(7))).isTrue();
    assertThat(formats.isSame(column, Bytes.toBytes(7L), Bytes.toBytes(8))).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          double                 | 7.0                   | 7                         | true
          double                 | 1.234567890123456E15  | 1234567890123456.11       | false
          double                 | 9.007199254740992E15  | 9007199254740993          | false
          decimal                | 1234567890123456.01   | 1234567890123456.11       | false
          decimal                | 1.50                  | 1.5                       | true
          json                   | [1234567890123456.01] | [1234567890123456.11]     | false
          json<struct<a:double>> | {"a":7.0}             | {"a":7}                   | true
          json<struct<a:double>> | {"a":7.0}             | {"a":7,"b":1}             | false
          json<array<double>>    | [0.1]                 | [0.100000000000000000009] | false
          """)
  void cellIsNotEqualByWhatReadingItLoses(
      String type, String expected, String stored, boolean same) {
    assertThat(
            formats(type + " text")
                .isSame(Column.of("d", "n"), Bytes.toBytes(expected), Bytes.toBytes(stored)))
        .isEqualTo(same);
  }

  @Test
  void dateWithATimeOfDayIsNotTheDate() {
    assertThat(
            formats("date bytes").isSame(Column.of("d", "n"), Bytes.toBytes(0L), Bytes.toBytes(5L)))
        .isFalse();
  }

  @Test
  void columnThatIsLeftOutHidesNeitherAMissingNorADeletedRow() {
    Set<Column> leftOut = Set.of(Column.of("d", "a"));
    apply(Action.EDIT, CLOCK, "a=1");
    assertThat(row.judge(stored("a=2"), TEXT, column -> 0, leftOut).verdict())
        .isEqualTo(Verdict.EQUAL);
    assertThat(row.judge(stored(), TEXT, column -> 0, leftOut).verdict())
        .isEqualTo(Verdict.MISSING);
    apply(Action.DELETE_ROW, CLOCK);
    assertThat(row.judge(stored("a=2"), TEXT, column -> 0, leftOut).verdict())
        .isEqualTo(Verdict.EXTRA);
  }

  @Test
  void removalHidesNoLaterCellAndSparesARowThatHasOne() {
    Map<Column, StoredCell> stored = Map.of(Column.of("d", "a"), new StoredCell(40, ROW));
    TableName table = TableName.valueOf("t");
    assertThat(RowRepair.removal(table, ROW, stored, 50).writes())
        .map(cell -> cell.column() + "=" + (cell.expected() != null) + "@" + cell.timestamp())
        .containsExactly("d:a=false@40");
    assertThat(RowRepair.removal(table, ROW, stored, 39).mutations()).isEmpty();
  }

  @Test
  void repairIsDatedBeforeTheLookAndSparesNewerCells() {
    apply(Action.EDIT, CLOCK, "a=1", "b", "c=1");
    Map<Column, StoredCell> stored = new HashMap<>(stored("a=wrong", "b=left"));
    stored.put(Column.of("d", "c"), new StoredCell(51, Bytes.toBytes("newer")));
    RowRepair repair =
        RowRepair.of(
            TableName.valueOf("t"),
            ROW,
            row.judge(stored, TEXT, column -> 0, Set.of()).wrong(),
            50);
    assertThat(
            repair.mutations().stream()
                .flatMap(mutation -> mutation.getFamilyCellMap().values().stream())
                .flatMap(List::stream))
        .map(cell -> cell.getType() + " " + Column.of(cell) + "@" + cell.getTimestamp())
        .containsExactly("DeleteColumn d:b@50", "Put d:a@50");
    assertThat(repair.spared()).containsExactly(Column.of("d", "c"));
  }

  private void apply(Action action, long timestamp, String... edits) {
    row.apply(change(action, timestamp, edits), new RecordPosition("t", 0, 0, 100));
  }

  /** An edit without a value deletes. */
  private static RowChange change(Action action, long timestamp, String... edits) {
    return new RowChange(
        ROW,
        action,
        Stream.of(edits)
            .map(edit -> edit.split("=", -1))
            .map(
                edit ->
                    edit.length == 1
                        ? CellEdit.delete(Column.of("d", edit[0]))
                        : CellEdit.write(Column.of("d", edit[0]), Bytes.toBytes(edit[1]), null))
            .toList(),
        null,
        timestamp,
        false,
        null);
  }

  private static CellFormats formats(String type) {
    return new CellFormats(
        CatalogEntry.EMPTY.with(Mapping.parse("n d:n " + type).entries().get(0)));
  }

  private Verdict verdict(String... cells) {
    return row.judge(stored(cells), TEXT, column -> 0, Set.of()).verdict();
  }

  private static Map<Column, StoredCell> stored(String... cells) {
    return Stream.of(cells)
        .map(cell -> cell.split("=", -1))
        .collect(
            toMap(
                cell -> Column.of("d", cell[0]),
                cell -> new StoredCell(1, Bytes.toBytes(cell[1]))));
  }
}
