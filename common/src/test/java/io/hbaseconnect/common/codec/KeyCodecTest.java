package io.hbaseconnect.common.codec;

import static io.hbaseconnect.common.Formats.hex;
import static io.hbaseconnect.common.Formats.unhex;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hbaseconnect.common.mapping.KeyForm;
import io.hbaseconnect.common.mapping.Mapping;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyCodecTest {
  private static KeyCodec key(String delimiter, int buckets, String... parts) {
    String text = Arrays.stream(parts).map(part -> "k :key " + part).collect(joining(","));
    return new KeyCodec(new KeyForm(Mapping.parse(text).entries(), delimiter, buckets));
  }

  private static void check(KeyCodec key, String hex, Object... values) {
    assertThat(hex(key.encode(List.of(values)))).isEqualTo(hex);
    assertThat(key.decode(unhex(hex))).containsExactly(values);
  }

  @Test
  void delimiterFollowsVariableWidthPartsButTheLast() {
    check(
        key("|", 0, "string text", "short bytes", "string(1) bytes", "string text"),
        "617c" + "007c" + "7c" + "627c",
        "a",
        (short) 124,
        "|",
        "b|");
    check(key("::", 0, "string text", "long text"), "3a3a37", "", 7L);
  }

  @Test
  void keyIsEscapedFromThePartThatHoldsOrRunsIntoTheDelimiter() {
    KeyCodec key = key("|", 0, "string text", "string text", "string text");
    check(key, hex("eu|a~1b~0~;c~1".getBytes(UTF_8)), "eu", "a|b~", "c|");
    check(key, hex("eu|a~1b|c|".getBytes(UTF_8)), "eu", "a~1b", "c|");
    check(key("::", 0, "string text", "long text"), hex("a~1~;7".getBytes(UTF_8)), "a:", 7L);
    check(key("~", 0, "string text", "string text"), hex("^1^0^;c".getBytes(UTF_8)), "~^", "c");
    check(key("|", 0, "string text", "short bytes"), "7e317e3b007e31", "|", (short) 124);
  }

  /** Keys that read back as their own parts are all different. */
  @ParameterizedTest
  @ValueSource(strings = {"|", "~", "0", "1", ";", "^", "~;", "||", "1~"})
  void anyPartsReadBackAndThoseWithoutTheDelimiterKeepTheirBytes(String delimiter) {
    KeyCodec key = key(delimiter, 0, "string text", "string text", "string text");
    Random random = new Random(20);
    for (int i = 0; i < 20_000; i++) {
      List<String> parts =
          Stream.generate(
                  () ->
                      random
                          .ints(random.nextInt(4), 0, 7)
                          .mapToObj(at -> "|~01;^a".substring(at, at + 1))
                          .collect(joining()))
              .limit(3)
              .toList();
      byte[] bytes = key.encode(parts);

      assertThat(key.decode(bytes)).containsExactlyElementsOf(parts);
      if (parts.subList(0, 2).stream()
          .allMatch(part -> (part + delimiter).indexOf(delimiter) == part.length())) {
        assertThat(bytes).asString(UTF_8).isEqualTo(String.join(delimiter, parts));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"a~;b", "a~1", "a~1~;b~;c", "a~1~x~;b", "a~1~;b~"})
  void anotherProgramsKeyWithoutTheDelimiterIsNotTakenForEscaped(String row) {
    assertThatThrownBy(() -> key("|", 0, "string text", "string text").decode(row.getBytes(UTF_8)))
        .hasMessageContaining("2 parts");
  }

  @Test
  void partThatPhoenixWouldEndEarlyIsRefused() {
    assertThatThrownBy(
            () -> key("\\x00", 0, "string phoenix", "string phoenix").encode(List.of("a\0b", "c")))
        .hasMessageContaining("Phoenix would end it");
  }

  @Test
  void emptyDelimiterJoinsUnchecked() {
    KeyCodec key = key("", 0, "string text", "string text");
    assertThat(hex(key.encode(List.of("a", "b")))).isEqualTo("6162");
    assertThat(key.isDecodable()).isFalse();
    assertThat(key("", 0, "int bytes", "string text").isDecodable()).isTrue();
  }

  @Test
  void oneVariablePartAmongFixedOnesNeedsNoDelimiter() {
    KeyCodec key = key("", 0, "short bytes", "string text", "int bytes", "string(2) bytes");
    assertThat(key.isDecodable()).isTrue();
    check(key, "0001616200000007" + "6575", (short) 1, "ab", 7, "eu");
    check(key, "000100000007" + "6575", (short) 1, "", 7, "eu");
    assertThatThrownBy(() -> key.decode(new byte[7])).hasMessageContaining("4 parts");
    assertThat(key("", 0, "string text", "int bytes", "string text").isDecodable()).isFalse();
  }

  @Test
  void descendingPartIsTheMaximumLessTheValue() {
    check(key("|", 0, "long bytes desc"), "7ffffffffffffffe", 1L);
    check(key("|", 0, "byte text desc"), "303237", (byte) 100);
    check(key("\\x00", 0, "int phoenix desc", "string phoenix desc"), "7ffffffe" + "9eff", 1, "a");
    assertThatThrownBy(() -> key("|", 0, "string text desc")).hasMessageContaining("desc needs");
  }

  @Test
  void emptyPartThatPhoenixWouldLeaveOutIsRefused() {
    assertThatThrownBy(
            () -> key("\\x00", 0, "string phoenix", "string phoenix").encode(List.of("a", "")))
        .hasMessageContaining("NULL");
    assertThatThrownBy(
            () -> key("\\x00", 0, "string phoenix desc", "int phoenix").encode(List.of("", 1)))
        .hasMessageContaining("NULL");
    check(key("\\x00", 0, "string phoenix", "string phoenix"), "0061", "", "a");
  }

  @Test
  void saltHashesTheMarkedParts() {
    // (31 * 1 + 97) % 7, and (31 * 128 + 98) % 7.
    check(key("|", 7, "string(1) bytes salted", "string text"), "026162", "a", "b");
    check(key("|", 7, "string(1) bytes", "string text"), "066162", "a", "b");
  }

  @Test
  void startHasNoSaltAndLeavesItsLastPartOpen() {
    KeyCodec key = key("|", 4, "string text", "string text", "long text");
    assertThat(key.start(new byte[][] {{'a'}, {'b'}})).asString(UTF_8).isEqualTo("a|b");
    assertThat(key.start(new byte[][] {{'|'}, {'b'}})).asString(UTF_8).isEqualTo("~1~;b");
  }

  @Test
  void keyHasOneTo32767Bytes() {
    assertThat(key("|", 0, "string text").encode(List.of("a".repeat(32_767)))).hasSize(32_767);
    assertThatThrownBy(() -> key("|", 2, "string text").encode(List.of("a".repeat(32_767))))
        .hasMessageContaining("has 32768 bytes");
    assertThatThrownBy(() -> key("|", 2, "string text").encode(List.of("")))
        .hasMessageContaining("is empty");
  }

  @Test
  void keyOfAnotherFormIsRefused() {
    assertThatThrownBy(() -> key("|", 0, "string text", "string text").decode(unhex("61")))
        .hasMessageContaining("2 parts");
    assertThatThrownBy(() -> key("|", 0, "long bytes", "string text").decode(unhex("61")))
        .hasMessageContaining("2 parts");
    assertThatThrownBy(() -> key("|", 0, "string phoenix desc").decode(unhex("9eff00")))
        .isInstanceOf(BadValue.class);
  }

  /** Rows 0001 and 00000001 would both be given as the key 1. */
  @Test
  void fixedWidthPartHasExactlyItsWidth() {
    assertThatThrownBy(() -> key("|", 0, "int bytes").decode(unhex("0001")))
        .hasMessageContaining("has 2 bytes and not 4");
  }
}
