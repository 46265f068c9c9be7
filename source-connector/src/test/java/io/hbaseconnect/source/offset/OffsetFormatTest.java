package io.hbaseconnect.source.offset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.collect.ImmutableMap;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.common.mapping.KeyForm;
import io.hbaseconnect.common.mapping.MappingParser;
import io.hbaseconnect.common.mapping.Place;
import io.hbaseconnect.common.mapping.Type;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hbase.TableName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OffsetFormatTest {
  private static final JsonMapper JSON = new JsonMapper();

  /** Version 1, as a worker stores it. Stored offsets outlive releases, so this never changes. */
  private static final String GOLDEN =
      """
      {"version":1,"0.from":"","1.from":"a\\\\xFF\\\\x5C","1.done":1700000000000,\
      "2.from":"m","2.done":5,"2.end":9,"2.last":"deleted-column d:a\\\\x20b 7","3.from":"m\\\\x00"}\
      """;

  private static final String GOLDEN_TWO =
      """
      {"version":2,"0.from":"","0.done":12,\
      "c0.from":"","c1.from":"a\\\\xFF\\\\x5C","c1.done":7,\
      "c2.from":"m","c2.done":5,"c2.end":9,"c2.last":"deleted-column d:a\\\\x20b 7","c3.from":"m\\\\x00"}\
      """;

  private static final String GOLDEN_THREE =
      """
      {"version":3,"0.from":"","0.done":12,"0.state":"0000000000007abc",\
      "journal.writer":"00000000000000ff","journal.sequence":1700,\
      "key.0":"id :key long ordered desc","key.1":"q :qualifier string text",\
      "key.delimiter":"\\\\x00","key.salt.buckets":8,"key.settings":"0a0b0c0d",\
      "value.revision":4,"value.fields":"01020304","value.raw":true,"value.met":"d:* e:a\\\\x20b",\
      "value.settings":"05060708"}\
      """;

  private static final TopicForm FORM =
      new TopicForm(
          new TopicForm.Key(
              "0a0b0c0d",
              new KeyForm(
                  List.of(MappingParser.parseEntry("id :key long ordered desc")), "\\x00", 8),
              List.of(MappingParser.parseEntry("q :qualifier string text"))),
          new TopicForm.Value(
              "05060708",
              4,
              "01020304",
              true,
              Set.of(Place.Dynamic.of("d"), Column.of("e", "a b")),
              null));

  private static final RangeWatermarks COVERAGE =
      RangeWatermarks.of(
              new KeyRange(new RowKey(new byte[] {'a', -1, '\\'}), RowKey.parse("m")),
              Watermark.at(1_700_000_000_000L))
          .merge(
              RangeWatermarks.of(
                  KeyRange.of(RowKey.parse("m")),
                  new Watermark(
                      5,
                      new Watermark.Partial(
                          9,
                          new CellPosition(
                              CellPosition.Step.DELETED_COLUMN, Column.of("d", "a b"), 7)),
                      0)));

  private static final SourceOffset IN_TRANSACTION =
      SourceOffset.of(COVERAGE.atMost(RangeWatermarks.of(KeyRange.ALL, Watermark.at(7))));

  @Test
  void versionOneIsRead() throws IOException {
    assertThat(OffsetFormat.read(parse(GOLDEN))).isEqualTo(SourceOffset.of(COVERAGE));
  }

  @Test
  void versionThreeHoldsTheStateAndTheTopicsForm() throws IOException {
    RangeWatermarks covered = RangeWatermarks.of(KeyRange.ALL, Watermark.at(12).withState(0x7ABC));
    JournalPosition journal = new JournalPosition(255, 1700);
    assertThat(JSON.writeValueAsString(OffsetFormat.write(covered, FORM, journal)))
        .isEqualTo(GOLDEN_THREE);
    assertThat(OffsetFormat.read(parse(GOLDEN_THREE)))
        .isEqualTo(new SourceOffset(covered, FORM, journal));
  }

  @Test
  void versionThreeHoldsTheValuesSchemaOnceThereIsOne() throws IOException {
    String golden =
        GOLDEN_THREE.replace(
            "}",
            ",\"value.schema\":\"struct<id:long,`a b`:decimal(12,2)>\","
                + "\"value.schema.settings\":\"090a0b0c\"}");

    SourceOffset read = OffsetFormat.read(parse(golden));

    assertThat(read.form().value().schema())
        .isEqualTo(
            new TopicForm.ValueSchema(
                "090a0b0c",
                Type.struct(ImmutableMap.of("id", Type.LONG, "a b", Type.decimal(12, 2)))));
    assertThat(
            JSON.writeValueAsString(
                OffsetFormat.write(read.covered(), read.form(), read.journal())))
        .isEqualTo(golden);
  }

  @Test
  void piecesAreWrittenAsInVersionOne() throws IOException {
    assertThat(JSON.writeValueAsString(OffsetFormat.write(COVERAGE, null, null)))
        .isEqualTo(GOLDEN.replace("\"version\":1", "\"version\":3"));
  }

  @Test
  void versionTwoIsRead() throws IOException {
    assertThat(OffsetFormat.read(parse(GOLDEN_TWO))).isEqualTo(IN_TRANSACTION);
  }

  @Test
  void offsetThatWasSetBackByHandIsCertainOfNoMore() throws IOException {
    Map<String, Object> edited = parse(GOLDEN_TWO);
    edited.put("0.done", 6);

    assertThat(OffsetFormat.read(edited).covered().at(RowKey.parse("b")))
        .isEqualTo(Watermark.at(6));
  }

  @Test
  void partitionNamesTableAndTask() throws IOException {
    assertThat(
            JSON.writeValueAsString(
                new SourcePartition(TableName.valueOf("sales:orders"), 3).partition()))
        .isEqualTo("{\"slot\":\"sales:orders/3\"}");
    assertThat(SourcePartition.parse(Map.of("slot", "orders/255")))
        .isEqualTo(new SourcePartition(TableName.valueOf("orders"), 255));
  }

  @ParameterizedTest
  @ValueSource(strings = {"orders", "orders/256", "orders/01", "default:orders/0", " orders/0"})
  void partitionThatNoTaskWouldFindIsRefused(String slot) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SourcePartition.parse(Map.of("slot", slot)))
        .withMessageContaining("<table>/<task>");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"version":4}                                | has version 4
          {"version":3,"key.settings":""}              | key.0 must be a :key entry
          {"version":3,"0.from":"","0.state":"7"}      | 0.state must be the 16 hex digits
          {"version":3,"key.0":"id :key"}              | key.0 needs a type
          {"version":1,"0.from":"","c0.from":""}       | [c0.from] belong to no piece
          {"version":2,"c0.from":"","c0.done":"soon"}  | c0.done must be a whole number
          {"0.from":""}                                | version must be
          {"version":1,"0.from":"","0.done":"soon"}    | 0.done must be a whole number
          {"version":1,"0.from":"","0.dne":1}          | [0.dne] belong to no piece
          {"version":1,"0.from":"b","1.from":"a"}      | 1.from must be greater
          {"version":1,"0.from":"","0.end":4}          | 0.last must be text
          {"version":1,"0.from":"","0.done":4,"0.end":4} | 0.end must be later
          """)
  void malformedOffsetNamesItsFault(String json, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> OffsetFormat.read(parse(json)))
        .withMessageContaining(message);
  }

  private static Map<String, Object> parse(String json) throws IOException {
    return JSON.readerForMapOf(Object.class).readValue(json);
  }
}
