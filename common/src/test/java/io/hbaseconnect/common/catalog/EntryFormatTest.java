package io.hbaseconnect.common.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.common.mapping.Encoding;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.KeyForm;
import io.hbaseconnect.common.mapping.Kind;
import io.hbaseconnect.common.mapping.Mapping;
import io.hbaseconnect.common.mapping.Place;
import io.hbaseconnect.common.mapping.TableMapping;
import io.hbaseconnect.common.mapping.Type;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EntryFormatTest {
  private static final String GOLDEN =
      """
      {"version":1,"revision":7,"declared":{"columns":["id :key long ordered desc","`a b` d:\\\\x01 date format 'dd/MM/yyyy'","* d:*"],\
      "encoding":"auto","family":"d","delimiter":"\\\\x00","saltBuckets":4},\
      "learned":{"key":{"parts":["id :key long ordered desc"],"delimiter":"\\\\x00","saltBuckets":4},\
      "columns":["zoë d:zoë double text","geo d:geo json<struct<lat:double>> bytes","attrs a:* string bytes"]}}\
      """;

  private static CatalogEntry entry() {
    Mapping written =
        Mapping.parse("id :key long ordered desc, `a b` d:\\x01 date format 'dd/MM/yyyy', * d:*");
    CatalogEntry entry =
        new CatalogEntry(7, null, null, Map.of())
            .declaring(new TableMapping(written, null, "d", "\\x00", 4, Set.of("id")))
            .with(new KeyForm(written.keyParts(), "\\x00", 4));
    for (Entry column :
        Mapping.parse(
                "zoë d:zoë double text, geo d:geo json<struct<lat:double>> bytes, attrs a:* string"
                    + " bytes")
            .entries()) {
      entry = entry.with(column);
    }
    return entry;
  }

  private static CatalogEntry read(String text) {
    return EntryFormat.read(text.getBytes(UTF_8));
  }

  @Test
  void versionOneHasItsGoldenBytes() {
    assertThat(EntryFormat.write(entry())).asString(UTF_8).isEqualTo(GOLDEN);
    assertThat(read(GOLDEN)).isEqualTo(entry());
    assertThat(read(GOLDEN).columns().keySet())
        .map(Place::toString)
        .containsExactly("d:zoë", "d:geo", "a:*");
  }

  @Test
  void versionTwoHasItsGoldenBytes() {
    String precise =
        """
        {"version":2,"revision":0,"learned":{"columns":["at d:at json<array<timestamp(6)>> bytes"]}}\
        """;
    String mismatch =
        """
        {"version":2,"revision":0,"learned":{"columns":[],"keyMismatches":["orders"]}}\
        """;
    String claimed =
        """
        {"version":2,"revision":0,"learned":{"columns":[],"sourceTables":{"maxwell":"shop.parts"}}}\
        """;
    Map.of(
            claimed,
            CatalogEntry.EMPTY.withSourceTable("maxwell", "shop.parts"),
            precise,
            CatalogEntry.EMPTY.with(
                Mapping.parse("at d:at json<array<timestamp(6)>> bytes").entries().get(0)),
            mismatch,
            CatalogEntry.EMPTY.withKeyMismatch("orders", true))
        .forEach(
            (golden, entry) -> {
              assertThat(EntryFormat.write(entry)).asString(UTF_8).isEqualTo(golden);
              assertThat(read(golden)).isEqualTo(entry);
            });
  }

  @Test
  void versionThreeHasItsGoldenBytes() {
    String golden =
        """
        {"version":3,"revision":0,"learned":{"columns":["a d:a string bytes charset ISO-8859-1"]}}\
        """;
    CatalogEntry entry =
        CatalogEntry.EMPTY.with(
            Mapping.parse("a d:a string bytes charset latin1").entries().get(0));

    assertThat(EntryFormat.write(entry)).asString(UTF_8).isEqualTo(golden);
    assertThat(read(golden)).isEqualTo(entry);
  }

  @Test
  void versionFourHasItsGoldenBytes() {
    String golden =
        """
        {"version":4,"revision":0,"learned":{"columns":[],"longIntegers":["d:serial"],\
        "keyTypes":["decimal(38,1)","date"],"keyLayouts":{"orders":"0a0b0c0d"},\
        "mirrored":{"shop.users":{"columns":["email","id"],"dropped":["email"],\
        "partition":"cdc-0","spread":false,"truncatedAt":7,"inherited":true,\
        "droppedAt":{"timestamp":5,"binlog":1099511627780}}}}}\
        """;
    CatalogEntry entry =
        CatalogEntry.EMPTY
            .withLongIntegers(Column.parse("d:serial"))
            .with(
                KeyOrigin.NONE
                    .withTypes(List.of(Type.decimal(38, 1), Type.of(Kind.DATE)))
                    .withLayout("orders", "0a0b0c0d"))
            .with(
                "shop.users",
                new MirroredTable(
                    Set.of("id", "email"),
                    Set.of("email"),
                    "cdc-0",
                    false,
                    7,
                    new LogPoint(5, (1L << 40) + 4),
                    true));

    assertThat(EntryFormat.write(entry)).asString(UTF_8).isEqualTo(golden);
    assertThat(read(golden)).isEqualTo(entry);
  }

  @Test
  void emptyEntryAndNamedEncodingRoundTrip() {
    for (CatalogEntry entry :
        List.of(
            CatalogEntry.EMPTY,
            CatalogEntry.EMPTY.declaring(
                new TableMapping(Mapping.EMPTY, Encoding.PHOENIX, "f", "", 0, Set.of())))) {
      assertThat(EntryFormat.read(EntryFormat.write(entry))).isEqualTo(entry);
    }
  }

  @Test
  void emptiedTableKeepsOnlyTheDeclaration() {
    assertThat(entry().withNothingInferred())
        .isEqualTo(new CatalogEntry(7, entry().declared(), null, Map.of()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"version":5} | Upgrade the plugin
          '' | no catalog entry
          [1] | no catalog entry
          { | not JSON
          {"version":1} | revision
          {"version":1,"revision":1,"learned":{"columns":["a d:a"]}} | lacks its type or encoding
          """)
  void refusesWhatItDoesNotKnow(String text, String message) {
    assertThatThrownBy(() -> read(text))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
  }
}
