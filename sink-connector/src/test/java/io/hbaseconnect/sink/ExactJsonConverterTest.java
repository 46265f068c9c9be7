package io.hbaseconnect.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hbaseconnect.common.codec.Json;
import io.hbaseconnect.common.record.ConnectValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.storage.Converter;
import org.apache.kafka.connect.transforms.Cast;
import org.apache.kafka.connect.transforms.Flatten;
import org.apache.kafka.connect.transforms.MaskField;
import org.apache.kafka.connect.transforms.ReplaceField;
import org.apache.kafka.connect.transforms.Transformation;
import org.apache.kafka.connect.transforms.ValueToKey;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExactJsonConverterTest {
  private final Converter exact = configured(new ExactJsonConverter(), Map.of());

  private static Converter configured(Converter converter, Map<String, String> settings) {
    converter.configure(settings, false);
    return converter;
  }

  private static Object read(Converter converter, String json) {
    return converter.toConnectData("t", json.getBytes(UTF_8)).value();
  }

  /** The value as the sink sees it. */
  private static String seen(Object value) {
    return Json.text(ConnectValue.of(value).plain());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "18446744073709551615",
        "-9223372036854775809",
        "1234567.123456789012345",
        "[0.10000000000000000001,9007199254740993]",
        "{\"a\":{\"b\":18446744073709551615}}",
        "\"18446744073709551615\""
      })
  void numbersKeepTheirDigitsAndTextItsQuotes(String json) {
    assertThat(seen(read(exact, json))).isEqualTo(json);
  }

  @Test
  void anyNumberKeepsItsValue() {
    Random random = new Random(5);
    for (int i = 0; i < 20_000; i++) {
      BigDecimal number =
          new BigDecimal(
              new BigInteger(random.nextInt(100), random),
              random.nextInt(700) / (1 + random.nextInt(40)) - 5);
      String json = random.nextBoolean() ? number.toString() : number.negate().toPlainString();

      assertThat(new BigDecimal(seen(read(exact, json)))).isEqualByComparingTo(json);
    }
  }

  /** The order of a map's entries decides the bytes of a JSON cell, and of a key made from one. */
  @Test
  void whatConnectsConverterKeepsIsReadAlike() {
    Converter connects = configured(new JsonConverter(), Map.of("schemas.enable", "false"));
    Random random = new Random(6);
    for (int i = 0; i < 3000; i++) {
      String json = document(random, 3);
      Object expected = read(connects, json);

      assertThat(read(exact, json)).as(json).isEqualTo(expected);
      assertThat(seen(read(exact, json))).isEqualTo(seen(expected));
    }
    assertThat(read(exact, "")).isEqualTo(read(connects, ""));
  }

  @ParameterizedTest
  @ValueSource(strings = {"false", "true"})
  void everyTypeIsWrittenAsByConnectsConverter(String replacesNulls) {
    Map<String, String> settings =
        Map.of(
            "schemas.enable", "false",
            "decimal.format", "numeric",
            "replace.null.with.default", replacesNulls);
    Converter connects = configured(new JsonConverter(), settings);
    Converter ours = configured(new ExactJsonConverter(), settings);
    Random random = new Random(7);
    for (int i = 0; i < 5000; i++) {
      SchemaAndValue data = data(random, 3);

      assertThat(ours.fromConnectData("t", data.schema(), data.value()))
          .as("%s", data)
          .isEqualTo(connects.fromConnectData("t", data.schema(), data.value()));
    }
  }

  private static SchemaAndValue data(Random random, int depth) {
    long number = random.nextLong() >> random.nextInt(64);
    String text = "Zoë\n\"😀\ud800" + number;
    return switch (random.nextInt(depth == 0 ? 11 : 15)) {
      case 0 -> new SchemaAndValue(Schema.OPTIONAL_STRING_SCHEMA, number < 0 ? null : text);
      case 1 -> new SchemaAndValue(SchemaBuilder.int32().optional().defaultValue(7).build(), null);
      case 2 -> new SchemaAndValue(Schema.INT64_SCHEMA, number);
      case 3 -> new SchemaAndValue(Schema.INT32_SCHEMA, (int) number);
      case 4 -> new SchemaAndValue(Schema.FLOAT64_SCHEMA, 1.0 / number);
      case 5 -> new SchemaAndValue(Schema.FLOAT32_SCHEMA, 1f / number);
      case 6 -> new SchemaAndValue(Schema.BOOLEAN_SCHEMA, number < 0);
      case 7 -> new SchemaAndValue(Schema.BYTES_SCHEMA, text.repeat(9).getBytes(UTF_8));
      case 8 -> new SchemaAndValue(Schema.BYTES_SCHEMA, ByteBuffer.wrap(text.getBytes(UTF_8)));
      case 9 -> new SchemaAndValue(Decimal.schema(2), BigDecimal.valueOf(number, 2));
      case 10 ->
          new SchemaAndValue(Timestamp.SCHEMA, Timestamp.toLogical(Timestamp.SCHEMA, number));
      case 11 -> {
        SchemaAndValue element = data(random, depth - 1);
        yield new SchemaAndValue(
            SchemaBuilder.array(element.schema()).build(), Collections.nCopies(2, element.value()));
      }
      case 12 -> {
        SchemaAndValue entry = data(random, depth - 1);
        yield new SchemaAndValue(
            SchemaBuilder.map(
                    number < 0 ? Schema.INT64_SCHEMA : Schema.STRING_SCHEMA, entry.schema())
                .build(),
            Collections.singletonMap(number < 0 ? number : text, entry.value()));
      }
      default -> {
        SchemaAndValue first = data(random, depth - 1);
        SchemaAndValue second = data(random, depth - 1);
        Schema schema =
            SchemaBuilder.struct().field(text, first.schema()).field("b", second.schema()).build();
        yield new SchemaAndValue(
            schema, new Struct(schema).put(text, first.value()).put("b", second.value()));
      }
    };
  }

  private static String document(Random random, int depth) {
    return switch (random.nextInt(depth == 0 ? 6 : 9)) {
      case 0 -> "null";
      case 1 -> String.valueOf(random.nextBoolean());
      case 2 -> String.valueOf(random.nextLong() >> random.nextInt(64));
      case 3 -> String.valueOf(random.nextGaussian() * Math.pow(10, random.nextInt(60) - 30));
      case 4 -> random.nextInt() + ".50";
      case 5 -> "\"Zoë\\n" + random.nextInt() + "\"";
      case 6 ->
          Stream.generate(() -> document(random, depth - 1))
              .limit(random.nextInt(4))
              .collect(Collectors.joining(",", "[", "]"));
      default ->
          Stream.generate(() -> "\"f" + random.nextInt(500) + "\": " + document(random, depth - 1))
              .limit(random.nextInt(20))
              .collect(Collectors.joining(",", "{", "}"));
    };
  }

  @Test
  void connectsTransformsPassALongNumberOn() {
    Object value =
        read(
            exact,
            "{\"a\": {\"n\": 18446744073709551615}, \"r\": 0.12345678901234567890, \"s\": 1}");
    SinkRecord record = new SinkRecord("t", 0, null, null, null, value, 0);

    record = apply(new Flatten.Value<>(), Map.of(), record);
    record = apply(new ReplaceField.Value<>(), Map.of("renames", "a.n:n"), record);
    record = apply(new Cast.Value<>(), Map.of("spec", "r:float64"), record);
    record = apply(new MaskField.Value<>(), Map.of("fields", "s"), record);
    record = apply(new ValueToKey<>(), Map.of("fields", "n"), record);

    assertThat(seen(record.key())).isEqualTo("{\"n\":18446744073709551615}");
    assertThat(requireNonNull(ConnectValue.of(record.value()).field("r")).value())
        .isEqualTo(0.12345678901234568);
  }

  private static SinkRecord apply(
      Transformation<SinkRecord> transform, Map<String, String> settings, SinkRecord record) {
    transform.configure(settings);
    return transform.apply(record);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{\"secret\": 1", "secret", "{\"a\": 1} {\"secret\": 2}", "[1e99999999999]"})
  void badJsonIsRefusedWithoutItsContents(String json) {
    assertThatThrownBy(() -> read(exact, json))
        .isInstanceOf(DataException.class)
        .hasMessageContaining("not one JSON document")
        .hasMessageNotContaining("secret")
        .hasNoCause();
  }

  @Test
  void deepJsonIsRefused() {
    assertThatThrownBy(() -> read(exact, "[".repeat(100_000))).hasMessageContaining("1000 levels");
  }

  @Test
  void decimalsAreWrittenAsNumbersAndSchemasAreReadOnRequest() {
    Schema schema = Decimal.schema(2);
    BigDecimal number = new BigDecimal("1234567890123456.11");
    Converter typed = configured(new ExactJsonConverter(), Map.of("schemas.enable", "true"));

    assertThat(exact.fromConnectData("t", schema, number))
        .asString(UTF_8)
        .isEqualTo("1234567890123456.11");
    assertThat(typed.toConnectData("t", typed.fromConnectData("t", schema, number)))
        .isEqualTo(new SchemaAndValue(schema, number));
  }
}
