package io.hbaseconnect.sink.translate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hbaseconnect.sink.change.FatalRecord;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GoldenGateTest {
  private static final String GOLDENGATE = "input.format=goldengate";
  private static final String INSERT = operation("I", "after: {ID: 1, A: 'a', B: 'b'}");
  private static final String BARE_MOVE = operation("U", "before: {ID: 1}, after: {ID: 7}");

  private final Trial trial = Trial.mapping("ID :key", GOLDENGATE);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "before: {ID: 1}, after: {A: null}",
        "before: {}, after: {ID: 1, A: null}",
        "after: {ID: 1, A: null}",
        "before: {A: 'a'}, after: {ID: 1, A: null}"
      })
  void compressedUpdateLeavesOtherColumnsAlone(String states) {
    String update = operation("U", states);
    assertThat(new Trial(GOLDENGATE).show("SHOP.PARTS", update)).isEqualTo("EDIT 1 -d:A d:ID=1");
    assertThat(trial.show(null, update.replace("primary_keys: ['ID'], ", "")))
        .isEqualTo("EDIT 1 -d:A d:_0=x");
  }

  @Test
  void deleteNeedsOnlyItsKeyColumns() {
    String delete = operation("D", "before: {ID: 1}");
    assertThat(new Trial(GOLDENGATE).show(null, delete)).isEqualTo("DELETE_ROW 1");
    Trial.mapping("A :key", GOLDENGATE).assertBad(null, delete, "NOCOMPRESSDELETES");
  }

  @Test
  void movedRowTakesTheColumnsThatOnlyBeforeHas() {
    trial.show(null, INSERT);
    assertThat(trial.show(null, operation("U", "before: {ID: 1, A: 'a', B: 'b'}, after: {ID: 7}")))
        .isEqualTo("DELETE_ROW 1; EDIT 7 d:A=a d:B=b");
  }

  @Test
  void moveThatWouldLoseColumnsIsRefused() {
    trial.show(null, INSERT);
    trial.assertBad(null, BARE_MOVE, "\"A\"", "key changes", "ALLCOLS");
    trial.restarted().assertBad(null, BARE_MOVE, "\"A\"");
    Trial.mapping("ID :key, B d:b", GOLDENGATE).assertBad(null, BARE_MOVE, "\"B\"");
  }

  @Test
  void moveNeedsOnlyTheMappedColumns() {
    Trial narrow = Trial.mapping("ID :key, A d:a", GOLDENGATE);
    narrow.show(null, INSERT);
    assertThat(narrow.show(null, operation("U", "before: {ID: 1}, after: {ID: 7, A: 'a'}")))
        .isEqualTo("DELETE_ROW 1; EDIT 7 d:a=a");
  }

  @ParameterizedTest
  @ValueSource(strings = {"write.mode=delete-then-put", "mapping.columns=* d:all json"})
  void compressedUpdateCannotReplaceAWholeRow(String setting) {
    Trial whole = new Trial(GOLDENGATE, setting);
    whole.show(null, INSERT);
    String update = operation("U", "after: {ID: 1, A: 'x'}");
    whole.assertBad(null, update, "\"B\"", "would be lost");
    whole.restarted().assertBad(null, update, "\"B\"");
  }

  @Test
  void rowKeyOutsideThePrimaryKeyNeedsItsOldValue() {
    Trial.mapping("A :key", GOLDENGATE)
        .assertBad(null, operation("U", "before: {ID: 1}, after: {A: 'x'}"), "where its row was");
  }

  @Test
  void keysThatOneTransactionShiftsKeepTheirRows() {
    trial.show(null, operation("U", "before: {ID: 1, A: 'a'}, after: {ID: 2, A: 'a'}"));
    assertThat(trial.show(null, operation("U", "before: {ID: 2, A: 'b'}, after: {ID: 3, A: 'b'}")))
        .isEqualTo("EDIT 3 d:A=b");
    String later = operation("U", "before: {ID: 2, A: 'c'}, after: {ID: 4, A: 'c'}");
    assertThat(trial.show(null, later.replace("10:00", "11:00")))
        .isEqualTo("DELETE_ROW 2; EDIT 4 d:A=c");
  }

  @Test
  void shiftOverMoreMovesThanAreRememberedFailsTheTaskButARowMayMoveTwice() {
    String move = operation("U", "before: {ID: %d, A: '%s'}, after: {ID: %d}");
    for (int id = 1; id <= 10_002; id++) {
      trial.show(null, move.formatted(id, "a", id + 20_000));
    }

    assertThat(trial.show(null, move.formatted(20_001, "a", 1)))
        .isEqualTo("DELETE_ROW 20001; EDIT 1 d:A=a");
    assertThatThrownBy(() -> trial.show(null, move.formatted(20_002, "b", 40_002)))
        .isInstanceOf(FatalRecord.class)
        .hasMessageContainingAll("10000 moves ago", "afresh");
  }

  @Test
  void commitTimeCanBeTheTimestamp() {
    Trial stamped = Trial.mapping("kafka.value.op_ts :timestamp, A d:a", GOLDENGATE);
    assertThat(stamped.show(null, INSERT)).isEqualTo("EDIT 1@1709200800123 d:a=a");
    assertThat(stamped.show(null, operation("D", "before: {ID: 1}")))
        .isEqualTo("DELETE_ROW 1@1709200800123");
  }

  @Test
  void recordKeyIsTheRowKeyOnlyOnRequest() {
    String unnamed = INSERT.replace("primary_keys: ['ID'], ", "");
    new Trial(GOLDENGATE).assertBad("SHOP.PARTS", unnamed, "primary_keys");
    assertThat(Trial.mapping("kafka.key :key, A d:a", GOLDENGATE).show("k", unnamed))
        .isEqualTo("EDIT k d:a=a");
  }

  @Test
  void truncateAndRowsWithASchemaAreRefused() {
    assertThatThrownBy(() -> trial.show(null, operation("T", "pos: '1'")))
        .isInstanceOf(FatalRecord.class)
        .hasMessageContaining("SHOP.PARTS was truncated");

    Schema row = SchemaBuilder.struct().field("ID", Schema.INT32_SCHEMA).build();
    Schema envelope =
        SchemaBuilder.struct().field("op_type", Schema.STRING_SCHEMA).field("after", row).build();
    Struct value =
        new Struct(envelope).put("op_type", "U").put("after", new Struct(row).put("ID", 1));
    assertThatThrownBy(() -> trial.show(new SinkRecord("t", 0, null, null, envelope, value, 0)))
        .hasMessageContaining("has a schema");
  }

  private static String operation(String type, String states) {
    return "{table: 'SHOP.PARTS', op_ts: '2024-02-29 10:00:00.123456', primary_keys: ['ID'], "
        + "op_type: '%s', %s}".formatted(type, states);
  }
}
