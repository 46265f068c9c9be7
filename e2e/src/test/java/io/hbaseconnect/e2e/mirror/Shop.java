package io.hbaseconnect.e2e.mirror;

import static java.util.stream.Collectors.joining;

import io.hbaseconnect.sandbox.server.Database;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** A database, and the seeded work on it. */
final class Shop {
  /** Each table that has a primary key, with that key's columns. */
  static final Map<String, List<String>> TABLES =
      Map.of("items", List.of("id"), "parts", List.of("cart", "n"), "kinds", List.of("id"));

  private static final int IDS = 60;

  final Dialect dialect;
  private final Database database;
  private final Random random = new Random(Long.getLong("seed", 1));
  private int fresh = 1000;
  private int hours = 838;

  Shop(Database database, Dialect dialect) {
    this.database = database;
    this.dialect = dialect;
    database.sql(dialect == Dialect.POSTGRES ? "postgres" : "mysql", "create database shop;");
    sql(
        """
        create table items (id int primary key, name varchar(40), qty int, email varchar(40), phone varchar(20), rev int);
        create table parts (cart varchar(9), n int, item varchar(40), primary key (cart, n));
        create table visits (page varchar(9));
        """
            + dialect.kinds);
  }

  /** For a tool that cannot read a TIME of more than a day. */
  void keepTimesWithinADay() {
    hours = 23;
  }

  String sql(String statements) {
    return database.sql("shop", statements);
  }

  /** Some of everything that keeps the tables' form. */
  void change(int statements) {
    StringBuilder script = new StringBuilder(dialect.kindsRows.formatted(fresh += 10, hours));
    script.append("insert into visits values ('home'), ('home');");
    for (int i = 0; i < statements; i++) {
      script
          .append(
              random.nextInt(5) == 0
                  ? "begin;" + statement() + statement() + "commit;"
                  : statement())
          .append('\n');
    }
    sql(script.toString());
  }

  /** As {@link #change}, again and again until something has happened. */
  void changeDuring(Runnable event) {
    CompletableFuture<Void> happened =
        CompletableFuture.runAsync(event, task -> new Thread(task).start());
    do {
      change(20);
      sql(dialect.sleep.formatted(0.5));
    } while (!happened.isDone());
    happened.join();
    change(20);
  }

  /**
   * An update and a delete wait for their rows, and so are logged after updates that began later.
   */
  void overlap() {
    int id = fresh += 2;
    sql(
        "insert into items (id, name, rev) values (%d, 'a', 0), (%d, 'a', 0);"
            .formatted(id - 1, id));
    String both = "update items set rev = rev + 1 where id in (%d, %d);".formatted(id - 1, id);
    String late = dialect.sleep.formatted(0.4);
    List.of(
            "begin;" + both + dialect.sleep.formatted(2) + both + "commit;",
            late + "update items set name = 'waited' where id = " + (id - 1) + ";",
            late + "delete from items where id = " + id + ";")
        .stream()
        .map(
            script ->
                CompletableFuture.runAsync(() -> sql(script), task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
  }

  /** A database logs no rows for an ALTER, so each row is updated afterwards. */
  void alter() {
    sql(
        dialect.renameAndWiden
            + "alter table items drop column phone; alter table items add weight bigint;");
    sql("update items set rev = rev + 1, weight = id;");
  }

  /** Rows come just before and just after. */
  void empty(String statement) {
    sql(
        "insert into parts values ('old', %1$d, 'x'), ('both', %1$d, 'x');".formatted(++fresh)
            + statement
            + " parts; insert into parts values ('both', %1$d, null), ('new', %1$d, 'y');"
                .formatted(fresh));
  }

  private String statement() {
    int id = random.nextInt(IDS);
    String cart = "'c" + random.nextInt(4) + "'";
    return switch (random.nextInt(10)) {
      case 0, 1 ->
          dialect.insertUnlessThere.formatted(
              "items",
              IntStream.range(id, id + 4)
                  .mapToObj(
                      key ->
                          "(%d, %s, %d, %s, %s, 0)"
                              .formatted(key, text(), random.nextInt(99), text(), text()))
                  .collect(joining(",")));
      case 2 ->
          "update items set name = %s, rev = rev + 1 where id between %d and %d;"
              .formatted(text(), id, id + 5);
      case 3 ->
          "update items set qty = %s where id = %d;"
              .formatted(random.nextBoolean() ? "null" : id, id);
      case 4 -> "delete from items where id in (%d, %d);".formatted(id, id + 7);
      case 5 -> "update items set id = %d where id = %d;".formatted(++fresh, id);
      case 6, 7 ->
          dialect.insertUnlessThere.formatted(
              "parts",
              "(%1$s, %2$d, %3$s), (%1$s, %2$d + 1, %3$s)".formatted(cart, id % 8, text()));
      case 8 ->
          "update parts set n = -n - 1 where cart = %1$s; update parts set n = -n where cart = %1$s;"
              .formatted(cart);
      default -> "delete from parts where cart = %s and n < %d;".formatted(cart, id % 8);
    };
  }

  private String text() {
    return random.nextInt(5) == 0 ? "null" : "'é" + random.nextInt(1000) + "'";
  }
}
