package io.hbaseconnect.sink.translate;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.sink.change.FatalRecord;
import io.hbaseconnect.sink.change.RecordPosition;
import io.hbaseconnect.sink.input.Truncation;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TruncateTest {
  private static final String APPLY = "on.truncate=apply";
  private static final String DEBEZIUM = "input.format=debezium";
  private static final String CREATE =
      "{source: {snapshot: 'true', file: 'bin.000001', pos: 4}, ddl: 'create table users (a"
          + " int)', tableChanges: [{type: 'CREATE', id: '\"shop\".\"users\"'}]}";

  private final Trial trial = new Trial(DEBEZIUM, APPLY);

  private static SinkRecord insert(String table, String row, int partition, long time) {
    return record(
        "{op: 'c', after: %s, source: {db: 'shop', table: '%s'}}".formatted(row, table),
        partition,
        time);
  }

  private static SinkRecord record(String json, int partition, long time) {
    return new SinkRecord(
        "t", partition, null, "k", null, Trial.parse(json), 1, time, TimestampType.CREATE_TIME);
  }

  /** The columns that a truncate of "users" at the time 5000 deletes, of a row with a to c. */
  private static String truncate(Trial trial) {
    trial.show(null, "{op: 't', source: {db: 'shop', table: 'users'}}");
    var plan =
        TruncatePlan.of(
            Iterables.getLast(trial.truncations),
            new RecordPosition("t", 0, 7, 5000),
            trial.config,
            trial.inferred,
            List.of());
    trial.inferred.reset(trial.inferred.entry());
    return plan
        .flatMap(
            made -> made.change(new byte[] {1}, Stream.of("d:a", "d:b", "d:c").map(Column::parse)))
        .stream()
        .flatMap(change -> change.edits().stream())
        .map(edit -> edit.column().toString())
        .collect(joining(" "));
  }

  @Test
  void onlyTheTablesOwnColumnsAreDeleted() {
    trial.show(insert("users", "{a: 1}", 0, 1));
    trial.show(insert("homes", "{b: 1}", 1, 1));

    assertThat(truncate(trial.restarted())).isEqualTo("d:a");
  }

  @Test
  void shardsThatShareTheirColumnsCannotBeToldApart() {
    trial.show(insert("users", "{a: 1}", 0, 1));
    trial.show(insert("users_2", "{a: 1}", 0, 1));

    assertThatThrownBy(() -> truncate(trial))
        .isInstanceOf(FatalRecord.class)
        .hasMessageContaining("same columns");
  }

  @Test
  void changesInAnotherPartitionFailItBeforeOrAfter() {
    assertThat(truncate(trial)).isEmpty();
    assertThatThrownBy(() -> trial.restarted().show(insert("users", "{a: 1}", 1, 5000)))
        .isInstanceOf(FatalRecord.class)
        .hasMessageContaining("may be from before it");

    assertThat(trial.show(insert("users", "{a: 1}", 1, 5001))).isEqualTo("EDIT k d:a=1");
    assertThatThrownBy(() -> truncate(trial))
        .isInstanceOf(FatalRecord.class)
        .hasMessageContaining("Other partitions");
  }

  @Test
  void dropThatIsReadFirstFailsOnOlderChangesAndLeavesASuccessorAlone() {
    trial.show(null, "{source: {}, databaseName: 'shop', ddl: 'drop table users'}");
    RecordPosition statement = new RecordPosition("statements", 0, 7, 5000);
    assertThat(
            TruncatePlan.of(
                trial.truncations.get(0), statement, trial.config, trial.inferred, List.of()))
        .isEmpty();
    trial.inferred.storeInMemory();
    SinkRecord older = insert("users", "{a: 1}", 0, 4999);

    assertThatThrownBy(() -> trial.restarted().show(older))
        .isInstanceOf(FatalRecord.class)
        .hasMessageContainingAll("shop.users", "dropped after this change");
    assertThat(trial.restarted("on.truncate=skip").show(older)).isEqualTo("EDIT k d:a=1");
    assertThat(trial.show(insert("users", "{a: 1}", 0, 5000))).isEqualTo("EDIT k d:a=1");
    assertThatThrownBy(
            () -> trial.restarted("on.truncate=fail").show(insert("users", "{a: 1}", 1, 4999)))
        .hasMessageContaining("dropped after this change");
    assertThat(
            TruncatePlan.of(
                trial.truncations.get(0), statement, trial.config, trial.inferred, List.of()))
        .as("a replay")
        .isEmpty();
    assertThat(truncate(trial)).isEqualTo("d:a");
  }

  /** An insert into "users", read at this position of the binary log and sent at the time 5000. */
  private static SinkRecord insertAt(String file, int position) {
    return record(
        "{op: 'c', after: {a: 1}, source: {db: 'shop', table: 'users', file: '%s', pos: %d}}"
            .formatted(file, position),
        0,
        5000);
  }

  /** Plans a statement that was read at this position, and sent at the time 5000 too. */
  private Optional<TruncatePlan> statementAt(String file, int position, String ddl) {
    trial.show(
        null,
        "{source: {file: '%s', pos: %d}, databaseName: 'shop', ddl: '%s'}"
            .formatted(file, position, ddl));
    Optional<TruncatePlan> plan =
        TruncatePlan.of(
            Iterables.getLast(trial.truncations),
            new RecordPosition("statements", 0, 7, 5000),
            trial.config,
            trial.inferred,
            List.of());
    trial.inferred.storeInMemory();
    return plan;
  }

  @Test
  void dropInTheMillisecondOfATruncateIsNoReplay() {
    truncate(trial);
    trial.show(insertAt("bin.000001", 200));

    assertThatThrownBy(() -> statementAt("bin.000001", 300, "drop table users"))
        .isInstanceOf(FatalRecord.class)
        .hasMessageContaining("shop.users was dropped");
  }

  @Test
  void dropThatALaterTruncateHasOvertakenChangesNothing() {
    truncate(trial);
    trial.show(insertAt("bin.000001", 200));
    trial.show(null, "{source: {}, databaseName: 'shop', ddl: 'drop table users'}");

    assertThat(
            TruncatePlan.of(
                Iterables.getLast(trial.truncations),
                new RecordPosition("statements", 0, 7, 4999),
                trial.config,
                trial.inferred,
                List.of()))
        .isEmpty();
  }

  @Test
  void rowsOfAnEarlierReleaseGoWithTheirHBaseTable() {
    Trial earlier = new Trial();
    earlier.show("k", "{a: 1}");
    Trial upgraded = earlier.restarted(DEBEZIUM, APPLY);
    upgraded.show(null, CREATE);

    assertThat(upgraded.inferred.entry().hasInheritedRows()).isTrue();
    assertThat(upgraded.inferred.entry().withNothingInferred().hasInheritedRows()).isFalse();
  }

  @Test
  void createdTableIsNoMappingAndIsNotNotedWhereDropsAreSkipped() {
    Trial skipping = new Trial(DEBEZIUM, "on.truncate=skip");
    skipping.show(null, CREATE);
    trial.show(null, CREATE);

    assertThat(skipping.inferred.entry().mirrored()).isEmpty();
    assertThat(trial.inferred.entry().mirrored()).containsOnlyKeys("shop.users");
    assertThat(trial.inferred.entry().hasMapping()).isFalse();
  }

  @Test
  void binaryLogOrdersDropsAndChangesOfOneMillisecond() {
    assertThat(statementAt("bin.000010", 300, "drop table users")).isEmpty();

    for (SinkRecord older : List.of(insertAt("bin.000010", 299), insertAt("bin.000009", 900))) {
      assertThatThrownBy(() -> trial.restarted().show(older))
          .hasMessageContaining("dropped after this change");
    }
    assertThat(trial.show(insertAt("bin.000011", 4))).isEqualTo("EDIT k d:a=1");
    assertThat(statementAt("bin.000010", 300, "drop table users")).as("a replay").isEmpty();
    assertThatThrownBy(() -> statementAt("bin.000011", 90, "drop table users"))
        .hasMessageContaining("shop.users was dropped");
  }

  @Test
  void databaseThatIsDroppedBeforeATablesFirstRowIsReadFailsOnThatRow() {
    trial.show(null, CREATE);

    assertThat(statementAt("bin.000001", 300, "drop database shop")).isEmpty();

    assertThatThrownBy(() -> trial.restarted().show(insertAt("bin.000001", 200)))
        .hasMessageContainingAll("shop.users", "dropped after this change");
    assertThat(trial.show(insertAt("bin.000001", 400))).isEqualTo("EDIT k d:a=1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
"""
debezium | {source: {}, databaseName: 'shop', ddl: 'DROP DATABASE `shop`'} | t.shop.users
maxwell | {type: 'database-drop', database: 'shop', sql: 'drop database shop'} | t
canal | {type: 'QUERY', isDdl: true, database: '', table: '', sql: 'drop schema shop'} | t
""")
  void droppedDatabaseDropsEachOfItsMirroredTables(String format, String statement, String table) {
    trial.show(insert("users", "{a: 1}", 0, 1));
    trial.show("k", "{op: 'c', after: {b: 1}, source: {db: 'shop2', table: 'homes'}}");
    Trial tool = trial.restarted("input.format=" + format);

    tool.show(null, statement);

    assertThat(tool.truncations)
        .containsExactly(
            new Truncation(Truncation.Kind.DROP, "shop.users", TableName.valueOf(table), 0));
  }

  @Test
  void rowsOfAnEarlierReleaseAreDeletedOnlyIfTheyAreSurelyTheTables() {
    assertThat(truncate(inherited("cdc.shop.users", "{a: 1, b: 1}"))).isEqualTo("d:a d:b");
    for (Trial doubtful :
        List.of(inherited("users", "{a: 1, b: 1}"), inherited("cdc.shop.users", "{a: 1}"))) {
      assertThatThrownBy(() -> truncate(doubtful))
          .isInstanceOf(FatalRecord.class)
          .hasMessageContaining("earlier release");
    }
  }

  /** An earlier release has written the columns a and b, and then this row has come. */
  private static Trial inherited(String table, String row) {
    Trial earlier = new Trial("table.name.format=" + table);
    earlier.show("k", "{a: 1, b: 1}");
    Trial upgraded = earlier.restarted(DEBEZIUM, APPLY);
    upgraded.show(insert("users", row, 0, 1));
    return upgraded;
  }

  @Test
  void tableThatGainsAKeyHasItsTruncatesApplied() {
    Trial skipping = trial.restarted("behavior.on.keyless.table=skip");
    skipping.show(null, "{op: 'c', after: {a: 1}, source: {db: 'shop', table: 'users'}}");
    skipping.show(insert("users", "{a: 1}", 0, 1));

    assertThat(truncate(skipping)).isEqualTo("d:a");
  }

  @Test
  void withoutACatalogItFails() {
    trial.inferred.setLasting(false);
    trial.show(insert("users", "{a: 1}", 0, 1));

    assertThatThrownBy(() -> truncate(trial))
        .isInstanceOf(FatalRecord.class)
        .hasMessageContaining("catalog is off");
  }

  @Test
  void skippedTruncateIsNamedInTheLog() {
    Trial skipping = new Trial(DEBEZIUM, "on.truncate=skip");

    assertThat(skipping.show(null, "{op: 't', source: {table: 'users'}}")).isEqualTo("nothing");
    assertThat(skipping.truncations).isEmpty();
    assertThat(skipping.advice).singleElement().asString().contains("users was truncated");
  }

  @Test
  void applyNeedsRowsThatMirrorTheDatabase() {
    assertThatThrownBy(() -> new Trial(DEBEZIUM, APPLY, "write.mode=increment"))
        .isInstanceOf(InvalidSetting.class)
        .hasMessageContaining("fail or skip");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DROP TABLE `a` /* generated by server */ | DROP shop.a
          /* hint */ drop table if exists a, `old`.`b c` | DROP shop.a, DROP old.b c
          create or replace table a (id int) | DROP shop.a
          ALTER TABLE a TRUNCATE PARTITION p1 | PARTITION shop.a
          alter table shop.`a` drop partition p1 | PARTITION shop.a
          alter table a exchange partition p1 with table b | PARTITION shop.a
          alter table a drop partition_no |
          drop temporary table a |
          DROP /*!40005 TEMPORARY */ TABLE IF EXISTS `a` |
          drop tablespace a |
          """)
  void statementsThatTakeRowsAwayAreFound(String sql, String found) {
    String name = "table.name.expression='t'";
    Trial canal = new Trial("input.format=canal", name);
    Trial maxwell = new Trial("input.format=maxwell", name);
    Trial debezium = new Trial(DEBEZIUM, name);
    canal.show(
        null,
        "{type: 'ALTER', isDdl: true, database: 'shop', table: 'a', sql: '%s'}".formatted(sql));
    maxwell.show(
        null, "{type: 'table-alter', database: 'shop', table: 'a', sql: '%s'}".formatted(sql));
    debezium.show(
        null, "{source: {snapshot: 'false'}, databaseName: 'shop', ddl: '%s'}".formatted(sql));
    debezium.show(
        null, "{source: {snapshot: 'true'}, databaseName: 'shop', ddl: 'drop table if exists a'}");

    for (Trial tool : List.of(canal, maxwell, debezium)) {
      assertThat(
              tool.truncations.stream()
                  .map(each -> each.kind() + " " + each.source())
                  .collect(joining(", ")))
          .isEqualTo(found == null ? "" : found);
    }
  }
}
