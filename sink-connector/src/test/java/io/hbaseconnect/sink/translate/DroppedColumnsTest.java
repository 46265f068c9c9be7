package io.hbaseconnect.sink.translate;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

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

    assertThat(trial.show(null, maxwell("update", "data: {id: 1, a: 2}")))
        .isEqualTo("EDIT 1 d:a=2");
    assertThat(trial.show(null, maxwell("insert", "data: {id: 2, a: 2}")))
        .isEqualTo("EDIT 2 d:a=2");
    assertThat(trial.show(null, maxwell("update", "data: {id: 1, a: 3}, old: {a: 2}")))
        .isEqualTo("EDIT 1 d:a=3 -d:b");
  }

  @Test
  void goldenGatesUpdateIsNeverWhole() {
    Trial trial = Trial.mapping("ID :key", "input.format=goldengate");
    trial.show(null, "{table: 'T', op_type: 'I', after: {ID: 1, A: 1, B: 1}}");

    assertThat(trial.show(null, "{table: 'T', op_type: 'U', before: {ID: 1, A: 1}, after: {A: 2}}"))
        .isEqualTo("EDIT 1 d:A=2");
  }
}
