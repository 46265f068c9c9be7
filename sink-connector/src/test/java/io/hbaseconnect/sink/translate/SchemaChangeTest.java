package io.hbaseconnect.sink.translate;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.common.catalog.MappingConflicts;
import io.hbaseconnect.common.codec.Codec;
import io.hbaseconnect.common.codec.Json;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.common.mapping.Mapping;
import io.hbaseconnect.common.mapping.MappingParser;
import io.hbaseconnect.common.mapping.TableMapping;
import io.hbaseconnect.sink.change.BadRecord;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What becomes of a column whose type was inferred, when the records' schema changes. */
class SchemaChangeTest {
  private static final long MICROS = 1709210096789012L;
  private static final Schema UNION =
      SchemaBuilder.struct()
          .name("io.confluent.connect.avro.Union")
          .field("int", Schema.OPTIONAL_INT32_SCHEMA)
          .field("string", Schema.OPTIONAL_STRING_SCHEMA)
          .optional()
          .build();

  static Stream<Arguments> columnWidensAndStillReadsItsOldCells() {
    return Stream.of(
        Arguments.of(
            typed(Schema.INT32_SCHEMA, -1),
            typed(Schema.INT64_SCHEMA, 3_000_000_000L),
            "long",
            "-1 3000000000"),
        Arguments.of(
            typed(Schema.FLOAT32_SCHEMA, 0.1f),
            typed(Schema.FLOAT64_SCHEMA, 0.123456789012),
            "double",
            "0.1 0.123456789012"),
        Arguments.of(
            typed(Decimal.schema(2), new BigDecimal("1.25")),
            typed(Decimal.schema(4), new BigDecimal("1.2345")),
            "decimal(40,4)",
            "1.2500 1.2345"),
        Arguments.of(
            typed(Schema.INT64_SCHEMA, 1L), typed(Schema.INT8_SCHEMA, (byte) 2), "long", "1 2"),
        Arguments.of(
            time("Date", 1L),
            time("Timestamp", 1L),
            "timestamp(3)",
            "1970-01-02T00:00:00Z 1970-01-01T00:00:00.001Z"),
        Arguments.of(
            time("Timestamp", -1L),
            time("MicroTimestamp", MICROS),
            "timestamp(6)",
            "1969-12-31T23:59:59.999Z 2024-02-29T12:34:56.789012Z"),
        Arguments.of(
            time("ZonedTimestamp", "2024-02-29T12:00:00.000001Z"),
            time("ZonedTimestamp", "2024-02-29T12:00:00.0000001Z"),
            "timestamp(9)",
            "2024-02-29T12:00:00.000001Z 2024-02-29T12:00:00.000000100Z"),
        Arguments.of(
            time("Time", 86_400_000L),
            time("NanoTime", 1L),
            "time(9)",
            "PT24H 00:00:00.000000001"));
  }

  @ParameterizedTest
  @MethodSource
  void columnWidensAndStillReadsItsOldCells(
      SinkRecord before, SinkRecord after, String type, String values) {
    Trial trial = new Trial();
    byte[] old = cell(trial, before);
    byte[] fresh = cell(trial, after);

    assertThat(trial.columns()).containsExactly("a d:a " + type + " bytes");
    Codec codec = Codec.of(requireNonNull(trial.inferred.format(Column.of("d", "a"))));
    assertThat(codec.decode(old) + " " + codec.decode(fresh)).isEqualTo(values);
  }

  @Test
  void declaredTypesAndBinaryAddressesDoNotWiden() {
    Trial declared = Trial.mapping("a d:a int");
    declared.show(typed(Schema.INT32_SCHEMA, 1));
    assertThat(hex(declared, typed(Schema.INT64_SCHEMA, 2L))).isEqualTo("00000002");

    Trial key = Trial.mapping("a :key", "mapping.encoding=bytes");
    key.show(typed(Schema.INT32_SCHEMA, 1));
    assertThat(key.show(typed(Schema.INT64_SCHEMA, 1L))).startsWith("EDIT \\x00\\x00\\x00\\x01 ");
    assertThatThrownBy(() -> key.show(typed(Schema.INT64_SCHEMA, 1L << 40)))
        .hasMessageContaining("another table");

    Trial qualifier = Trial.mapping("a :qualifier, kafka.topic :value", "mapping.encoding=bytes");
    String narrow = qualifier.show(typed(Schema.INT32_SCHEMA, 1));
    assertThat(qualifier.show(typed(Schema.INT64_SCHEMA, 1L))).isEqualTo(narrow);
  }

  static Stream<Arguments> remedyOfTheMessageWorks() {
    return Stream.of(
        Arguments.of("int bytes", typed(Schema.FLOAT64_SCHEMA, 1.5), "d:a_2"),
        Arguments.of("int bytes", typed(Schema.STRING_SCHEMA, "00501"), "d:a_2"),
        Arguments.of("int bytes", typed(Schema.BOOLEAN_SCHEMA, true), "d:a_2"),
        Arguments.of("int phoenix", typed(Schema.INT64_SCHEMA, 1L << 40), "d:a_2"),
        Arguments.of("int bytes", Trial.record("k", "{a: 3000000000}"), "d:a"),
        Arguments.of("int ordered", Trial.record("k", "{a: 3000000000}"), "d:a"),
        Arguments.of("time bytes", time("MicroTime", 86_400_000_000L), "d:a"));
  }

  @ParameterizedTest
  @MethodSource
  void remedyOfTheMessageWorks(String stored, SinkRecord record, String column) {
    Trial refusing = stored(new Trial(), stored);
    Matcher advice =
        Pattern.compile("\"(a d:[^\"]*)\"")
            .matcher(catchThrowable(() -> refusing.show(record)).getMessage());
    assertThat(advice.find()).isTrue();
    Mapping mapping = Mapping.parse(advice.group(1));

    MappingConflicts.check(
        TableName.valueOf("t"),
        new TableMapping(mapping, null, "d", "|", 0, Set.of()),
        refusing.inferred.entry());
    assertThat(stored(Trial.mapping(advice.group(1)), stored).show(record))
        .startsWith("EDIT k " + column + "=");
    assertThat(mapping.rest()).as("the entry for the other fields").isPresent();
  }

  @ParameterizedTest
  @CsvSource({"int, 00501", "long, +4712345678", "double, 1.10", "int, 1e5", "int, 42.0"})
  void textDoesNotBecomeAnInferredNumberThatIsSpelledOtherwise(String type, String text) {
    stored(new Trial(), type + " bytes").assertBad("k", "{a: '" + text + "'}", "spelling");
  }

  @Test
  void textKeepsItsLeadingZerosUnlessAMaskReadsThem() {
    Trial.mapping("a d:a int").assertBad("k", "{a: '00501'}", "leading zeros");
    Trial.mapping("a d:a json<array<int>>").assertBad("k", "{a: ['007']}", "leading zeros");
    assertThat(Trial.mapping("a d:a int text format '00000'").show("k", "{a: '00501'}"))
        .endsWith("=00501");
    assertThat(Trial.mapping("a d:a double text").show("k", "{a: '0.50'}")).endsWith("=0.5");
    assertThat(hex(stored(new Trial(), "int bytes"), typed(Schema.STRING_SCHEMA, "501")))
        .isEqualTo("000001f5");
  }

  @Test
  void onlyANewColumnTakesTheBytesOfMicroseconds() {
    assertThat(hex(new Trial(), time("MicroTimestamp", MICROS)))
        .isEqualTo("0000018df4dc549500002ee0");

    Trial bytes = stored(new Trial(), "timestamp bytes");
    assertThat(hex(bytes, time("MicroTimestamp", MICROS - 12))).isEqualTo("0000018df4dc5495");
    assertThat(bytes.columns()).containsExactly("a d:a timestamp bytes");

    Trial text = stored(new Trial(), "timestamp text");
    assertThat(text.show(time("MicroTimestamp", MICROS))).endsWith("12:34:56.789012");
    assertThat(text.columns()).containsExactly("a d:a timestamp text");
  }

  @ParameterizedTest
  @CsvSource({
    "ZonedTimestamp, infinity, infinity",
    "ZonedTimestamp, -infinity, -infinity",
    "MicroTimestamp, 9223372036825200000, infinity",
    "MicroTimestamp, -9223372036832400000, -infinity",
    "Timestamp, 9223372036825200, infinity",
    "Timestamp, -9223372036832400000, -infinity",
    "NanoTimestamp, 9223372036854775807, infinity",
    "MicroTimestamp, 9223372036854775807, infinity",
    "MicroTimestamp, -9223372036854775808, -infinity",
    "Timestamp, 9223372036825200000, infinity",
    "Date, 2146033979, infinity",
    "Date, -2147472692, infinity",
    "Date, -2147472691, -infinity",
    "MicroTime, 86400000000, 24:00:00",
    "MicroTime, -3020398500000, -838:59:58.5",
    "MicroTime, -1, -00:00:00.000001",
    "ZonedTime, 24:00:00Z, 24:00:00"
  })
  void infiniteAndOutOfDayTimesAreStored(String name, String wire, String text) {
    SinkRecord record = time(name, name.startsWith("Zoned") ? wire : (Object) Long.valueOf(wire));
    assertThat(new Trial("mapping.encoding=text").show(record)).endsWith("d:a=" + text);

    Trial bytes = new Trial();
    byte[] cell = cell(bytes, record);
    Codec codec = Codec.of(requireNonNull(bytes.inferred.format(Column.of("d", "a"))));
    assertThat(Json.text(codec.decode(cell))).isEqualTo("\"" + text + "\"");
  }

  @Test
  void rowWithAnInfiniteTimeInItsKeyKeepsThatKey() {
    assertThat(Trial.mapping("a :key").show(time("MicroTimestamp", 9223372036825200000L)))
        .startsWith("EDIT +294247-01-10 04:00:25.2 ");
    assertThat(Trial.mapping("a :key").show(time("Date", -2147472692L)))
        .startsWith("EDIT -5877611-06-21 ");
  }

  @Test
  void timeBeyondTheYear9999IsABadRecord() {
    for (String type : List.of("timestamp", "timestamp text", "date")) {
      Trial.mapping("a d:a " + type).assertBad("k", "{a: 253402300800000}", "9999");
    }
    Trial.mapping("a d:a array<timestamp>").assertBad("k", "{a: [-" + MICROS + "]}", "9999");
    assertThat(Trial.mapping("a d:a timestamp text").show("k", "{a: 253402300799999}"))
        .endsWith("=9999-12-31 23:59:59.999");
    assertThat(Trial.mapping("a d:a timestamp(6) text").show("k", "{a: " + MICROS + "}"))
        .endsWith("=2024-02-29 12:34:56.789012");
  }

  @Test
  void unionIsStoredAsItsValue() {
    Trial trial = new Trial();
    assertThat(trial.show(typed(UNION, new Struct(UNION).put("int", 7)))).endsWith("d:a=7");
    assertThat(trial.show(typed(UNION, new Struct(UNION).put("string", "007")))).endsWith("=007");
    assertThat(trial.show(typed(UNION, new Struct(UNION)))).isEqualTo("EDIT k -d:a");
    assertThat(trial.columns()).containsExactly("a d:a string bytes");

    assertThat(new Trial().show(unions())).endsWith("d:a=[7]");
    assertThat(Trial.mapping("a.int d:n text").show(typed(UNION, new Struct(UNION).put("int", 7))))
        .endsWith("d:n=7");
  }

  @Test
  void columnThatHoldsUnionsAsStructsGoesOnSo() {
    String format = "json<array<struct<int:int,string:string>>> bytes";
    Trial trial = stored(new Trial(), format);

    assertThat(trial.show(unions())).endsWith("d:a=[{\"int\":7,\"string\":null}]");
    assertThat(trial.columns()).containsExactly("a d:a " + format);
  }

  private static SinkRecord unions() {
    return typed(SchemaBuilder.array(UNION).build(), List.of(new Struct(UNION).put("int", 7)));
  }

  private static Trial stored(Trial trial, String format) {
    trial.inferred.reset(CatalogEntry.EMPTY.with(MappingParser.parseEntry("a d:a " + format)));
    return trial;
  }

  private static byte[] cell(Trial trial, SinkRecord record) {
    return requireNonNull(trial.change(record)).edits().get(0).value();
  }

  private static String hex(Trial trial, SinkRecord record) {
    return HexFormat.of().formatHex(cell(trial, record));
  }

  private static SinkRecord time(String name, Object value) {
    SchemaBuilder schema = value instanceof String ? SchemaBuilder.string() : SchemaBuilder.int64();
    return typed(schema.name("io.debezium.time." + name).build(), value);
  }

  private static SinkRecord typed(Schema field, @Nullable Object value) {
    Schema schema = SchemaBuilder.struct().field("a", field).build();
    return new SinkRecord("t", 0, null, "k", schema, new Struct(schema).put("a", value), 0);
  }

  @Test
  void timeIsCutOnlyInACellThatIsDeclaredWithoutDigits() {
    SinkRecord fine = time("MicroTimestamp", MICROS);
    assertThat(hex(Trial.mapping("a d:a timestamp"), fine)).isEqualTo("0000018df4dc5495");

    assertThatThrownBy(() -> stored(new Trial(), "timestamp bytes").show(fine))
        .isInstanceOf(BadRecord.class)
        .hasMessageContainingAll("finer than milliseconds", "a d:a timestamp(6)");
    assertThatThrownBy(
            () -> new Trial("mapping.encoding=phoenix").show(time("MicroTime", 1_000_001L)))
        .isInstanceOf(BadRecord.class)
        .hasMessageContainingAll("finer than milliseconds", "text encoding");
  }

  @Test
  void timeInARowKeyIsCutOnlyByAnExpression() {
    SinkRecord fine = time("MicroTimestamp", MICROS);
    assertThatThrownBy(() -> Trial.mapping("a :key timestamp").show(fine))
        .isInstanceOf(BadRecord.class)
        .hasMessageContaining("finer than milliseconds");

    assertThat(Trial.mapping("{millis(a)} :key timestamp").change(fine).row())
        .asHexString()
        .isEqualToIgnoringCase("0000018df4dc5495");
  }
}
