package io.hbaseconnect.sandbox.demo;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class InputTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'id':'é'}\n{'id':2}",
        "\uFEFF{'id':'é'}\r\n\r\n  \r\n{'id':2,}\r\n",
        "{\n  'id': 'é'\n}\n{\n  'id': 2\n}\n",
        "[\n  {'id': 'é'},\n  {'id': 2}\n]\n"
      })
  void recordsAreReadHoweverTheFileWasSaved(String text) throws IOException {
    assertThat(read(text, null).byKey().keySet()).containsExactly("é", "2");
  }

  @Test
  void keyIsTheFirstUniqueFieldWhereThereIsNoId() throws IOException {
    assertThat(read("{'kind':'a','code':1}\n{'kind':'a','code':2}", null).keyField())
        .isEqualTo("code");
  }

  @Test
  void fileWithoutAUniqueFieldIsRefused() {
    assertThatThrownBy(() -> read("{'a':1}\n{'a':1}", null))
        .hasMessageContaining("none can be the row key");
  }

  static List<Arguments> badFiles() {
    String manyFields = IntStream.range(0, 999).mapToObj(i -> ",'f" + i + "':1").collect(joining());
    return List.of(
        arguments("\n\n", "there is no record"),
        arguments("{'id':1}\n\n42", "line 3: this is no JSON object"),
        arguments("{'id':1}\n[{'id':2}]", "line 2: this is no JSON object"),
        arguments("id,name\n1,Ann", "line 1: Unrecognized token 'id'"),
        arguments("id,name\n1,Ann", "Give one JSON object a line."),
        arguments("{'id':1}\n{'id':2\n{'id':3}", "line 2: Unexpected character"),
        arguments("{'id':1}\n{'id':", "line 2: the file ends inside a value"),
        arguments("{'id':1,'a':1,'a':2}", "line 1: Duplicate field 'a'"),
        arguments(
            "{'id':1}\r\n{'ID':2}",
            "line 2: the key field \"id\" is missing. This record has [ID]"),
        arguments(
            "{'id':null}", "line 1: the key field \"id\" holds neither text nor a whole number"),
        arguments("{'id':''}", "line 1: the key field \"id\" must have 1 to 32767 bytes"),
        arguments(
            "{'id':1}\n{'id':2}\n{'id':'1'}",
            "line 3: the key field \"id\" has the same value as on line 1"),
        arguments("{\n'all': [\n{'id':1}\n]}", "jq -c '.[\"all\"][]'"),
        arguments("{'id':1,'n':[1e9999]}", "line 1: \"n\" holds a number of over 1000 digits"),
        arguments("{'id':1,'a':" + "[".repeat(5000), "line 1: Document nesting depth"),
        arguments(
            "{'id':1,'a':'" + "x".repeat(400_000) + "'}",
            "line 1: the demo takes records of at most"),
        arguments(
            "{'id':1" + manyFields + "}", "line 1: the demo takes at most 999 different fields"),
        arguments(" ".repeat(33 << 20), "the demo takes at most 32 MB"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("badFiles")
  void badFileIsRefusedWithLineAndCause(String text, String message) {
    assertThatThrownBy(() -> read(text, "id"))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void textThatIsNotUtf8IsRefused() {
    byte[] latin1 = "{\"id\":1}\n{\"id\":\"Zoë\"}".getBytes(ISO_8859_1);

    assertThatThrownBy(() -> JsonLines.read(new ByteArrayInputStream(latin1)))
        .hasMessageContaining("line 2: Invalid UTF-8");
  }

  /** Single quotes stand for double ones. */
  static Records read(String text, @Nullable String keyField) throws IOException {
    byte[] bytes = text.replace('\'', '"').getBytes(UTF_8);
    return Records.of(JsonLines.read(new ByteArrayInputStream(bytes)), keyField);
  }
}
