package io.hbaseconnect.common.codec;

import static io.hbaseconnect.common.Formats.codec;
import static io.hbaseconnect.common.Formats.format;
import static io.hbaseconnect.common.Formats.hex;
import static io.hbaseconnect.common.Formats.tableMapping;
import static io.hbaseconnect.common.Formats.unhex;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hbaseconnect.common.mapping.KeyForm;
import io.hbaseconnect.common.mapping.Mapping;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CharsetTest {
  /** The bytes are iconv's. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          string text charset latin1                          | Zoë        | 5a6feb
          string(3) bytes charset latin1                      | Zoë        | 5a6feb
          string text charset Shift_JIS                       | 東京       | 938c8b9e
          string text charset UTF-16LE                        | a😀        | 61003dd800de
          enum(ja, nö) bytes charset cp1252                   | nö         | 6ef6
          int text charset IBM037                             | -12        | 60f1f2
          decimal text format '0.00€' charset windows-1252    | 1.50€      | 312e353080
          """)
  void writesAndReads(String format, String value, String hex) {
    assertThat(hex(codec(format).encode(value))).isEqualTo(hex);
    assertThat(codec(format).decode(unhex(hex))).isEqualTo(codec(format).convert(value));
  }

  @ParameterizedTest
  @CsvSource({"latin1, 5 €", "US-ASCII, ë", "Shift_JIS, ¥100", "UTF-16BE, a\uD83D"})
  void characterIsNeverReplaced(String charset, String text) {
    assertThatThrownBy(() -> codec("string text charset " + charset).encode(text))
        .isInstanceOf(BadValue.class)
        .hasMessageNotContaining(text);
  }

  @ParameterizedTest
  @CsvSource({"windows-1252, 6181", "US-ASCII, eb", "Shift_JIS, 93", "UTF-16BE, 006100"})
  void invalidBytesAreNeverReplaced(String charset, String hex) {
    assertThatThrownBy(() -> codec("string text charset " + charset).decode(unhex(hex)))
        .isInstanceOf(BadValue.class)
        .hasMessageContaining("not " + charset + " text");
  }

  @ParameterizedTest
  @ValueSource(strings = {"charset latin1", "CHARSET 'iso-8859-1'", "charset  \"ISO8859_1\" ,"})
  void everySpellingGivesTheStandardName(String words) {
    assertThat(Mapping.parse("a d:a string " + words))
        .hasToString("a d:a string charset ISO-8859-1");
  }

  @Test
  void utf8IsTheDefault() {
    assertThat(format("string text charset utf8")).isEqualTo(format("string text"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a d:a string charset latin-1             | Did you mean
          a d:a string charset                     | Expected a character set
          a d:a string charset ISO-2022-CN         | can only be read
          a d:a string charset cp850 charset utf8  | one character set
          a d:a charset latin1                     | needs a type
          a d:a int charset latin1                 | the text encoding
          a d:a json charset latin1                | the text encoding
          a d:a array<string> text charset latin1  | the text encoding
          a d:a string phoenix charset latin1      | Phoenix
          a :key long text desc charset IBM037     | desc needs
          a :family string charset latin1          | has no character set
          """)
  void isRefusedWhereItCannotHold(String mapping, String reason) {
    assertThatThrownBy(() -> tableMapping(mapping)).hasMessageContaining(reason);
  }

  @Test
  void storedCellsKeepTheirCharset() {
    String latin = "string text charset latin1";
    assertThat(format(latin).reads(format("string text"))).isFalse();
    assertThat(format("string text").reads(format(latin))).isFalse();
    assertThat(format(latin).reads(format("int text charset latin1"))).isTrue();
  }

  @Test
  void textWithAByteOrderMarkCannotBeAppended() {
    assertThat(format("string text charset UTF-16").isAppendable()).isFalse();
    assertThat(format("string text charset UTF-16BE").isAppendable()).isTrue();
  }

  @Test
  void keyPartWhoseBytesHoldTheDelimiterIsEscaped() {
    KeyCodec keys =
        new KeyCodec(
            new KeyForm(
                Mapping.parse("a :key string text charset Shift_JIS, b :key int text").entries(),
                "|",
                0));
    assertThat(hex(keys.encode(List.of("東", 1)))).isEqualTo("938c7c31");
    assertThat(keys.decode(unhex("938c7c31"))).containsExactly("東", 1);
    // Its bytes are 83 7c.
    assertThat(hex(keys.encode(List.of("ポ", 1)))).isEqualTo("837e317e3b31");
    assertThat(keys.decode(unhex("837e317e3b31"))).containsExactly("ポ", 1);
  }
}
