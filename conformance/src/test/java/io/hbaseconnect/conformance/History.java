package io.hbaseconnect.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.sink.change.CellEdit;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.change.RowChange.Action;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.util.Bytes;

/** The random changes of one row, of the shapes that the sink makes of records. */
final class History {
  static final int LENGTH = 14;
  static final Map<String, Integer> VERSIONS = Map.of("d", 1, "v", 3);
  static final List<Column> TEXTS = List.of(Column.of("d", "text"), Column.of("v", "text"));
  static final List<Column> COUNTS = List.of(Column.of("d", "count"), Column.of("v", "count"));

  /** A family's delete marker has the empty qualifier too. */
  private static final List<Column> OTHERS =
      List.of(Column.of("d", ""), Column.of("d", "x"), Column.of("v", ""), Column.of("v", "x"));

  private static final List<Column> COLUMNS =
      Stream.of(TEXTS, COUNTS, OTHERS).flatMap(List::stream).toList();

  private enum Shape {
    PUT,
    PUT_WITH_NULLS,
    PUT_OF_A_MAP,
    REPLACE,
    REPLACE_SPARING_A_MAP,
    DELETE_COLUMNS,
    DELETE_MAP,
    DELETE_FAMILY,
    DELETE_ROW,
    APPEND,
    INCREMENT
  }

  private final String name;
  private final Timing timing;
  private final Random random;
  private final List<RowChange> changes = new ArrayList<>();
  private final boolean deletesExactly;
  private final int spread;
  private long time = 10;

  History(String name, Timing timing, Random random) {
    this.name = name;
    this.timing = timing;
    this.random = random;
    deletesExactly = timing == Timing.ANY_ORDER && random.nextInt(4) == 0;
    spread = random.nextBoolean() ? 4 : 20;
    List<Shape> shapes = new ArrayList<>(List.of(Shape.values()));
    if (timing != Timing.SERVER_CLOCK) {
      shapes.removeAll(List.of(Shape.APPEND, Shape.INCREMENT));
    }
    // Few shapes make long runs that coalesce, and many make boundaries.
    Collections.shuffle(shapes, random);
    shapes.add(0, Shape.PUT);
    int used = 2 + random.nextInt(4);
    while (changes.size() < LENGTH) {
      changes.add(change(shapes.get(random.nextInt(used))));
    }
  }

  /** Each writer has a row of its own. */
  byte[] row(String writer) {
    return (name + "/" + writer).getBytes(UTF_8);
  }

  List<RowChange> changes(String writer) {
    return changes.stream()
        .map(
            change ->
                new RowChange(
                    row(writer),
                    change.action(),
                    change.edits(),
                    change.sweep(),
                    change.timestamp(),
                    change.exact(),
                    null,
                    timing == Timing.LOG_ORDER,
                    RowChange.FOREVER))
        .toList();
  }

  private RowChange change(Shape shape) {
    Column map = Column.of(random.nextBoolean() ? "d" : "v", "");
    Predicate<Column> inMap = column -> column.familyName().equals(map.familyName());
    Function<Column, CellEdit> putOrNull =
        column -> random.nextInt(3) == 0 ? CellEdit.delete(column) : put(column);
    return switch (shape) {
      case PUT -> write(Action.EDIT, some(COLUMNS, this::put), null);
      case PUT_WITH_NULLS -> write(Action.EDIT, some(COLUMNS, putOrNull), null);
      case PUT_OF_A_MAP -> write(Action.EDIT, some(COLUMNS, this::put), inMap);
      case REPLACE ->
          write(
              Action.REPLACE,
              some(
                  COLUMNS,
                  column ->
                      random.nextInt(4) == 0 ? CellEdit.keep(column) : putOrNull.apply(column)),
              null);
      case REPLACE_SPARING_A_MAP -> write(Action.REPLACE, some(COLUMNS, this::put), inMap.negate());
      case DELETE_COLUMNS -> delete(Action.EDIT, some(COLUMNS, CellEdit::delete), null);
      case DELETE_MAP -> delete(Action.EDIT, List.of(), inMap);
      case DELETE_FAMILY -> delete(Action.DELETE_FAMILIES, List.of(CellEdit.delete(map)), null);
      case DELETE_ROW -> delete(Action.DELETE_ROW, List.of(), null);
      case APPEND -> write(Action.APPEND, some(TEXTS, this::put), null);
      case INCREMENT -> write(Action.INCREMENT, some(COUNTS, this::put), null);
    };
  }

  /** A value names its change. */
  private CellEdit put(Column column) {
    long number = changes.size() + 1L;
    return CellEdit.write(
        column,
        COUNTS.contains(column) ? Bytes.toBytes(number) : ("#" + number).getBytes(UTF_8),
        null);
  }

  private List<CellEdit> some(List<Column> columns, Function<Column, CellEdit> edit) {
    List<Column> shuffled = new ArrayList<>(columns);
    Collections.shuffle(shuffled, random);
    return shuffled.stream().limit(1 + random.nextInt(3)).map(edit).toList();
  }

  private RowChange write(Action action, List<CellEdit> edits, Predicate<Column> sweep) {
    return new RowChange(new byte[0], action, edits, sweep, nextTime(), false, null);
  }

  private RowChange delete(Action action, List<CellEdit> edits, Predicate<Column> sweep) {
    long own = nextTime();
    boolean undated = own != RowChange.CLOCK && !deletesExactly && random.nextInt(4) == 0;
    return new RowChange(
        new byte[0], action, edits, sweep, undated ? RowChange.NEWEST : own, deletesExactly, null);
  }

  private long nextTime() {
    time =
        switch (timing) {
          case TASK_CLOCK, SERVER_CLOCK -> RowChange.CLOCK;
          case ANY_ORDER, LOG_ORDER -> 10 + changes.size() / 2 + random.nextInt(spread);
          case RISING -> time + (random.nextInt(3) == 0 ? 1 : 0);
        };
    return time;
  }

  @Override
  public String toString() {
    return changes.stream().map(History::show).collect(joining("\n  ", name + "\n  ", "\n"));
  }

  private static String show(RowChange change) {
    return change.action()
        + (change.exact() ? " exactly" : "")
        + (change.timestamp() == RowChange.CLOCK ? "" : " at " + change.timestamp())
        + change.edits().stream()
            .map(edit -> " " + edit.op() + " " + edit.column())
            .collect(joining(","))
        + (change.sweep() == null
            ? ""
            : " and sweeps " + COLUMNS.stream().filter(change.sweep()).toList());
  }
}
