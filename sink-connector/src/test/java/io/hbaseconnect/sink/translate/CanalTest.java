package io.hbaseconnect.sink.translate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hbaseconnect.common.catalog.EntryFormat;
import io.hbaseconnect.sink.change.FatalRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CanalTest {
  private static final String CANAL = "input.format=canal";

  private final Trial trial = Trial.mapping("id :key", CANAL);

  @Test
  void eachRowIsChangedUnderTheKeyThatTheEnvelopeNames() {
    Trial unmapped = new Trial(CANAL);
    String rows = "data: [{id: '1', v: 'a'}, {id: '2', v: null}]";
    for (String type : new String[] {"INSERT", "INIT"}) {
      assertThat(unmapped.show(null, message(type, rows)))
          .isEqualTo("EDIT 1 d:id=1 d:v=a; EDIT 2 d:id=2 -d:v");
    }
    assertThat(unmapped.show(null, message("DELETE", rows)))
        .isEqualTo("DELETE_ROW 1; DELETE_ROW 2");
    assertThat(unmapped.show(null, message("DELETE", "data: null, old: [{id: '3'}]")))
        .isEqualTo("DELETE_ROW 3");
  }

  @Test
  void oldValuesBelongToTheRowAtTheirIndex() {
    assertThat(update("{id: '1', v: 'x'}, {id: '9', v: 'b'}", "{v: 'a'}, {id: '2', v: 'b'}"))
        .isEqualTo("EDIT 1 d:v=x; DELETE_ROW 2; EDIT 9 d:v=b");
    trial.assertBad(
        null, message("UPDATE", "data: [{id: '1'}], old: [{id: '2'}, {id: '3'}]"), "\"old\"");
  }

  @Test
  void oldValuesThatLeaveRowsOutStillFindTheKeysThatAreLeft() {
    assertThat(update("{id: '1', v: 'a'}, {id: '2', v: 'b'}", "{v: 'x'}"))
        .isEqualTo("EDIT 1 d:v=a; EDIT 2 d:v=b");
    assertThat(update("{id: '1', v: 'a'}, {id: '2', v: 'b'}", "{id: '3'}"))
        .isEqualTo("DELETE_ROW 3; EDIT 1 d:v=a; EDIT 2 d:v=b");
  }

  @Test
  void oldValuesThatFitSeveralKeysAreRefused() {
    new Trial(CANAL)
        .assertBad(
            null,
            "{type: 'UPDATE', pkNames: ['a', 'n'], data: [{a: 'x', n: '1'}, {a: 'y', n: '1'}], old:"
                + " [{n: '2'}]}",
            "does not tell where its row was");
  }

  @Test
  void enumsAndSetsAreStoredAsTheirLabels() {
    String types = "mysqlType: {e: \"enum('0','1')\", s: \"SET('a','it''s','c')\"}, ";
    assertThat(
            trial.show(
                null,
                message(
                    "INSERT",
                    types + "data: [{id: '1', e: '1', s: '6'}, {id: '2', e: '0', s: '0'}]")))
        .isEqualTo("EDIT 1 d:e=0 d:s=it's,c; EDIT 2 d:e= d:s=");
  }

  @Test
  void tableThatHasAnEnumsPositionsAsKeysIsNotGivenSecondRows() {
    trial.inferred.reset(
        EntryFormat.read(
            "{\"version\":1,\"revision\":1,\"learned\":{\"key\":{\"parts\":[\"id :key string text\"],\"delimiter\":\"|\",\"saltBuckets\":0},\"columns\":[]}}"
                .getBytes(UTF_8)));

    assertThatThrownBy(
            () ->
                trial.show(
                    null, message("DELETE", "mysqlType: {id: \"enum('a')\"}, data: [{id: '1'}]")))
        .isInstanceOf(FatalRecord.class)
        .hasMessageContaining("Fill a new table");
  }

  @ParameterizedTest
  @ValueSource(ints = {2004, -2, -3, -4})
  void binaryColumnIsBytesUnderEachOfItsCodes(int code) {
    String types = "mysqlType: {b: 'blob', t: 'text'}, sqlType: {b: %d, t: -4}, ".formatted(code);
    assertThat(trial.show(null, message("INSERT", types + "data: [{id: '1', b: 'ÿ', t: 'ÿ'}]")))
        .isEqualTo("EDIT 1 d:b=\\xFF d:t=\\xC3\\xBF");
  }

  @Test
  void rowsThatSwapOrShiftTheirKeysAllSurvive() {
    assertThat(update("{id: '2', v: 'a'}, {id: '1', v: 'b'}", "{id: '1'}, {id: '2'}"))
        .isEqualTo("DELETE_ROW 1; EDIT 2 d:v=a; EDIT 1 d:v=b");
    assertThat(update("{id: '2', v: 'a'}, {id: '3', v: 'b'}", "{id: '1'}, {id: '2'}"))
        .isEqualTo("DELETE_ROW 1; EDIT 2 d:v=a; EDIT 3 d:v=b");
    assertThat(update("{id: '3', v: 'b'}, {id: '2', v: 'a'}", "{id: '2'}, {id: '1'}"))
        .isEqualTo("DELETE_ROW 2; EDIT 3 d:v=b; DELETE_ROW 1; EDIT 2 d:v=a");
  }

  @Test
  void shiftKeepsRowsThatDifferOnlyInTheirKeys() {
    assertThat(update("{id: '2', v: 'a'}, {id: '3', v: 'a'}", "{id: '1'}, {id: '2'}"))
        .isEqualTo("DELETE_ROW 1; EDIT 2 d:v=a; EDIT 3 d:v=a");
  }

  @Test
  void textIsConvertedAndBinaryColumnsAreBytes() {
    assertThat(
            Trial.mapping("id :key int, n d:n short, b d:b, t d:t", CANAL)
                .show(
                    null,
                    message(
                        "INSERT",
                        "sqlType: {b: 2004, t: 2005}, data: [{id: '1', n: '2', b: 'ÿ', t: 'ÿ'}]")))
        .isEqualTo("EDIT \\x00\\x00\\x00\\x01 d:b=\\xFF d:n=\\x00\\x02 d:t=\\xC3\\xBF");
  }

  @Test
  void rowsOfOneRecordGetQualifiersOfTheirOwn() {
    assertThat(
            Trial.mapping("shop :key, id :value", CANAL)
                .show(
                    null, message("INSERT", "data: [{id: '1', shop: 's'}, {id: '2', shop: 's'}]")))
        .matches("EDIT s (d:[-\\w]+)-00000001=1; EDIT s \\1-00000002=2");
  }

  @Test
  void refusalNamesItsRow() {
    new Trial(CANAL, "table.name.expression=shop")
        .assertBad(null, message("INSERT", "data: [{id: '1', shop: 's'}, {id: '2'}]"), "row 2: ");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{type: 'ALTER', isDdl: true, database: 'shop', table: 'parts', data: null}",
        "{type: 'QUERY', isDdl: false, database: '', table: '', sql: 'insert', data: null}",
        "{type: 'TIDB_WATERMARK', isDdl: false}"
      })
  void recordThatIsNoChangeIsSkipped(String value) {
    assertThat(trial.show(null, value)).isEqualTo("nothing");
  }

  @Test
  void statementWithoutItsRowsIsRefused() {
    trial.assertBad(null, message("UPDATE", "sql: 'update', data: null"), "binlog_format=ROW");
  }

  @Test
  void truncateFailsUnlessItsTableIsLeftOut() {
    String truncate = "{type: 'TRUNCATE', isDdl: true, database: 'shop', table: 'parts'}";
    assertThatThrownBy(() -> trial.show(null, truncate))
        .isInstanceOf(FatalRecord.class)
        .hasMessageContaining("shop.parts was truncated");
    assertThat(new Trial(CANAL, "input.tables=orders").show(null, truncate)).isEqualTo("nothing");
  }

  private String update(String data, String old) {
    return trial.show(null, message("UPDATE", "data: [%s], old: [%s]".formatted(data, old)));
  }

  private static String message(String type, String fields) {
    return "{database: 'shop', table: 'parts', isDdl: false, pkNames: ['id'], type: '%s', %s}"
        .formatted(type, fields);
  }
}
