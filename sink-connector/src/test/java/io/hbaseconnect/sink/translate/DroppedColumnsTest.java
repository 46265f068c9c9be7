package io.hbaseconnect.sink.translate;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.sink.ManualTicker;
import java.time.Duration;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DroppedColumnsTest {
  private static final String DEBEZIUM = "input.format=debezium";

  private static String update(String table, String row) {
    return "{op: 'u', after: %s, source: {connector: 'mysql', db: 'shop', table: '%s'}}"
        .formatted(row, table);
  }

  private static String maxwell(String type, String fields) {
    return "{table: 'users', primary_key_columns: ['id'], type: '%s', %s}".formatted(type, fields);
  }

  @Test
  void wholeRowDeletesTheCellOfAFormerColumnAlsoAfterARestart() {
    Trial trial = new Trial(DEBEZIUM);
    trial.show("k", update("users", "{name: 'Bo', email: 'x'}"));

    assertThat(trial.restarted().show("k", update("users", "{name: 'Bo', mail: 'x'}")))
        .isEqualTo("EDIT k -d:email d:mail=x d:name=Bo");
    assertThat(
            trial
                .restarted("behavior.on.dropped.column=keep")
                .show("k", update("users", "{name: 'Bo'}")))
        .isEqualTo("EDIT k d:name=Bo");
  }

  @Test
  void mappedAndNestedCellsGoWithTheirColumn() {
    Trial trial = Trial.mapping("email c:mail, * d:*", DEBEZIUM, "nested.fields=flatten");
    trial.show("k", update("users", "{name: 'Bo', email: 'x', home: {city: 'Oslo'}}"));

    assertThat(trial.show("k", update("users", "{name: 'Bo'}")))
        .isEqualTo("EDIT k -c:mail -d:home.city d:name=Bo");
  }

  @Test
  void columnThatOnlyChangesItsLetterCaseKeepsItsMappedCell() {
    Trial trial = Trial.mapping("email d:mail", DEBEZIUM, "mapping.ignore.case=true");
    trial.show("k", update("users", "{email: 'x'}"));

    assertThat(trial.show("k", update("users", "{EMAIL: 'y'}"))).isEqualTo("EDIT k d:mail=y");
  }

  @Test
  void columnOfAnotherTableStaysUnlessThatIsAShardWhichHasLostItToo() {
    Trial trial = new Trial(DEBEZIUM);
    trial.show("k", update("users", "{a: 1, both: 1}"));

    assertThat(trial.show("k", update("homes", "{b: 1, both: 1}")))
        .isEqualTo("EDIT k d:b=1 d:both=1");
    assertThat(trial.show("k", update("users", "{a: 2}"))).isEqualTo("EDIT k d:a=2");
    assertThat(trial.show("k", update("homes", "{b: 2}"))).isEqualTo("EDIT k d:b=2");

    trial.show("k", update("log_1", "{c: 1, old: 1}"));
    trial.show("k", update("log_2", "{c: 1, old: 1}"));
    assertThat(trial.show("k", update("log_1", "{c: 2}"))).isEqualTo("EDIT k d:c=2");
    assertThat(trial.show("k", update("log_2", "{c: 2}"))).isEqualTo("EDIT k d:c=2 -d:old");
  }

  @Test
  void onlyAnUpdateWithOldValuesBeyondItsKeyIsWholeInMySql() {
    Trial trial = Trial.mapping("id :key", "input.format=maxwell");
    trial.show(null, maxwell("insert", "data: {id: 1, a: 1, b: 1}"));

    trial.show(null, maxwell("table-alter", "sql: 'alter table users drop b'"));
    assertThat(trial.show(null, maxwell("update", "data: {id: 1, a: 2}")))
        .isEqualTo("EDIT 1 d:a=2");
    assertThat(trial.show(null, maxwell("insert", "data: {id: 2, a: 2}")))
        .isEqualTo("EDIT 2 d:a=2");
    assertThat(trial.show(null, maxwell("update", "data: {id: 1, a: 3}, old: {a: 2}")))
        .isEqualTo("EDIT 1 d:a=3 -d:b");
  }

  @Test
  void mySqlUpdateKeepsAColumnThatItLacksUntilASnapshotLacksItToo() {
    Trial trial = Trial.mapping("id :key", "input.format=maxwell");
    String update = maxwell("update", "data: {id: 1, a: 3}, old: {a: 2}");
    trial.show(null, maxwell("insert", "data: {id: 1, a: 2, body: 'large'}"));
    trial.show(null, maxwell("insert", "data: {id: 2, a: 2}"));
    assertThat(trial.show(null, update)).isEqualTo("EDIT 1 d:a=3");

    trial.show(null, maxwell("bootstrap-insert", "data: {id: 2, a: 2}"));

    assertThat(trial.show(null, update)).isEqualTo("EDIT 1 d:a=3 -d:body");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
"""
alter table users drop column body | true
/* hint */ ALTER TABLE `shop`.`users` ADD c decimal(9,2), DROP `BODY`; | true
alter table users drop column if exists body, algorithm=instant | true
alter table users change body story text | true
alter table users rename column `body` to `story` | true
alter table users change column body body mediumtext | false
alter table users drop index body | false
alter table users rename index body to story | false
alter table users alter body drop default | false
alter table users drop bodyguard | false
""")
  void mySqlUpdateDeletesTheColumnThatAStatementHasDroppedAlsoAfterARestart(
      String sql, boolean drops) {
    Trial canal = Trial.mapping("id :key", "input.format=canal");
    String message = "{database: 'shop', table: 'users', pkNames: ['id'], type: '%s', %s}";
    canal.show(null, message.formatted("INSERT", "data: [{id: '1', a: '1', body: 'large'}]"));

    canal.show(null, message.formatted("ALTER", "isDdl: true, sql: '" + sql + "'"));

    assertThat(
            canal
                .restarted()
                .show(
                    null,
                    message.formatted("UPDATE", "data: [{id: '1', a: '2'}], old: [{a: '1'}]")))
        .isEqualTo(drops ? "EDIT 1 d:a=2 -d:body" : "EDIT 1 d:a=2");
  }

  @Test
  void columnThatHasMovedToAnotherTasksTableIsSparedWithinASecond() {
    ManualTicker ticker = new ManualTicker();
    Trial users = new Trial(DEBEZIUM);
    SinkRecord update = Trial.record("k", update("users", "{a: 2}"));
    users.show("k", update("users", "{a: 1, city: 1}"));
    users.show(update);
    Trial homes = users.restarted();
    assertThat(users.showBehind(homes, ticker, update)).isEqualTo("EDIT k d:a=2 -d:city");

    homes.show("k", update("homes", "{b: 1, city: 1}"));
    ticker.advance(Duration.ofSeconds(1));

    assertThat(users.showBehind(homes, ticker, update)).isEqualTo("EDIT k d:a=2");
  }

  @Test
  void goldenGatesUpdateIsNeverWhole() {
    Trial trial = Trial.mapping("ID :key", "input.format=goldengate");
    trial.show(null, "{table: 'T', op_type: 'I', after: {ID: 1, A: 1, B: 1}}");

    assertThat(trial.show(null, "{table: 'T', op_type: 'U', before: {ID: 1, A: 1}, after: {A: 2}}"))
        .isEqualTo("EDIT 1 d:A=2");
  }
}
