package io.hbaseconnect.source.decode;

import static io.hbaseconnect.source.Examples.catalog;
import static io.hbaseconnect.source.Examples.decoder;
import static io.hbaseconnect.source.Examples.row;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.Format;
import io.hbaseconnect.source.Examples;
import io.hbaseconnect.source.config.TableConfig;
import io.hbaseconnect.source.filter.FilterConditions;
import io.hbaseconnect.source.form.TopicFormKeeper;
import io.hbaseconnect.source.validation.MappingChecks;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

class TableDecoderTest {
  private static final String TEXT_KEY = "kafka.key :key string text; ";

  @Test
  void tableWithoutAMappingGivesAMapForEachFamily() {
    DecodedRow row =
        decode(
            CatalogEntry.EMPTY,
            row("a", "d:x=1", "d:\\xFF=2", "d:_0=x", "_guard:m=1"),
            "mapping.default.type=string");

    assertThat(row.key()).isEqualTo(new SchemaAndValue(Schema.STRING_SCHEMA, "a"));
    assertThat(value(row)).hasToString("Struct{d={x=1, \\xFF=2}}");
    assertThat(fields(row)).containsExactly("d", "e");
  }

  @Test
  void familiesThatCannotBeListedAreAddedAsTheyAreMet() {
    TableConfig config = Examples.config("mapping.default.type=string");
    TableDecoder decoder =
        new TableDecoder(
            Examples.TABLE,
            config.decoding(),
            FilterConditions.NONE,
            () -> CatalogEntry.EMPTY,
            null);

    assertThat(value(decoder.decode(row("a", "z:x=1", "_guard:m=1"), 0)))
        .hasToString("Struct{z={x=1}}");
  }

  @Test
  void undeclaredKeyPartIsTextInTheKeyAndTypedInTheValue() {
    DecodedRow row =
        decode(catalog("id :key", "id :key long text; n d:n double text"), row("42", "d:n=3"));

    assertThat(row.key()).isEqualTo(new SchemaAndValue(Schema.STRING_SCHEMA, "42"));
    assertThat(value(row).get("id")).isEqualTo(42L);
    assertThat(value(row).get("n")).isEqualTo(3.0);
  }

  @Test
  void partsOfTheRecordKeyAreAStructAndStayOutOfTheValue() {
    DecodedRow row =
        decode(
            catalog(
                "",
                "kafka.key.shop :key string text; kafka.key.n :key long text; v d:v string text"),
            row("s|1", "d:v=x"));

    assertThat(row.key().value()).hasToString("Struct{shop=s,n=1}");
    assertThat(value(row)).hasToString("Struct{v=x}");
  }

  @Test
  void keyThatCannotBeTakenApartIsGivenWhole() {
    DecodedRow row =
        decode(
            CatalogEntry.EMPTY,
            row("ab", "d:v=x"),
            "mapping.columns=a :key, b :key, v d:v",
            "row.key.delimiter=");

    assertThat(row.key().value()).isEqualTo("ab");
  }

  @Test
  void learnedPathsNestAndCollisionsAreNumbered() {
    DecodedRow row =
        decode(
            catalog(
                "",
                TEXT_KEY
                    + "a d:a string text; a.city d:a.city string text; a.zip e:zip long text; `b c`"
                    + " d:b string text; b_c d:c string text; `1é` d:d string text"),
            row("k", "d:a=x", "d:a.city=Oslo", "e:zip=1", "d:b=2", "d:c=3", "d:d=4"));

    assertThat(value(row))
        .hasToString("Struct{a=x,a_2=Struct{city=Oslo,zip=1},b_c=2,b_c_2=3,_1e=4}");
    assertThat(value(row).schema().name()).isEqualTo("hbase.default.t.Value");
    assertThat(value(row).schema().field("a_2").schema().name())
        .isEqualTo("hbase.default.t.Value.a_2_struct");
  }

  @Test
  void originalNamesCanBeKept() {
    assertThat(
            fields(
                decode(
                    CatalogEntry.EMPTY,
                    row("k", "d:n=x"),
                    "mapping.columns=`first name` d:n",
                    "field.names=original")))
        .containsExactly("first name");
  }

  @Test
  void fieldWithAnEmptyNameGetsOne() {
    CatalogEntry entry =
        catalog("", TEXT_KEY + "a d:a string text")
            .with(
                Entry.of(io.hbaseconnect.common.mapping.Field.Named.of(""), Column.of("d", ""))
                    .with(Format.TEXT));

    assertThat(value(decode(entry, row("k", "d:=x"), "field.names=original")))
        .hasToString("Struct{_=x}");
  }

  @Test
  void deletingARowWithAnUnreadableKeyCuresTheTask() {
    String mapping = "mapping.columns=id :key long, v d:v";

    assertThatThrownBy(() -> decode(CatalogEntry.EMPTY, row("abc", "d:v=x"), mapping))
        .hasMessageContaining("the row key");
    assertThat(decode(CatalogEntry.EMPTY, RawRow.missingRow(Bytes.toBytes("abc"), 9), mapping))
        .isNull();
    assertThat(decode(CatalogEntry.EMPTY, row("abc", "d:unmapped=x"), mapping)).isNull();
  }

  @Test
  void columnThatWidenedWithoutAFaultIsReadItsNewWay() {
    Iterator<CatalogEntry> entries =
        List.of(
                catalog("", TEXT_KEY + "n d:n long text"),
                catalog("", TEXT_KEY + "n d:n string text"))
            .iterator();

    assertThat(
            value(decoder(entries::next).decode(row("k", "d:n=007"), System.nanoTime())).get("n"))
        .isEqualTo("007");
  }

  @Test
  void keyFormThatWasRecordedDuringThePassIsUsed() {
    CatalogEntry recorded =
        catalog(
            "v d:v string",
            "kafka.key.a :key string text; kafka.key.b :key string text; v d:v string bytes");
    Iterator<CatalogEntry> entries = List.of(recorded.withNothingInferred(), recorded).iterator();

    assertThat(decoder(entries::next).decode(row("x|y", "d:v=1"), System.nanoTime()).key().value())
        .hasToString("Struct{a=x,b=y}");
  }

  @Test
  void laterMappingIsCheckedBeforeItDecodesARow() {
    Iterator<CatalogEntry> entries =
        List.of(CatalogEntry.EMPTY, catalog("", TEXT_KEY + "n d:n long text")).iterator();
    TableDecoder decoder = decoder(entries::next, "mapping.columns=id :key string, n d:n long");
    TopicFormKeeper.hold(decoder, List.of(), false, form -> {}, MappingChecks::check);

    assertThatThrownBy(() -> decoder.decode(row("k", "d:n=12345678"), System.nanoTime()))
        .hasMessageContaining("would misread d:n");
  }

  @Test
  void trustedEntryIsLoadedAgainOnlyForAnUnknownColumnOrUnreadableCell() {
    Iterator<CatalogEntry> entries =
        List.of(
                catalog("", TEXT_KEY + "n d:n long text"),
                catalog("", TEXT_KEY + "n d:n double text"),
                catalog("", TEXT_KEY + "n d:n double text; ok d:ok boolean text"))
            .iterator();
    TableDecoder decoder = decoder(entries::next);
    decoder.trustFor(Duration.ofDays(1));

    assertThat(value(decoder.decode(row("k", "d:n=1"), System.nanoTime())))
        .hasToString("Struct{n=1}");
    assertThat(value(decoder.decode(row("k", "d:n=1.5"), System.nanoTime())))
        .hasToString("Struct{n=1.5}");
    assertThat(value(decoder.decode(row("k", "d:ok=true"), System.nanoTime())))
        .hasToString("Struct{ok=true}");
    assertThat(decoder.errors()).isZero();
  }

  @Test
  void strayColumnsGetAMapOnceMetAndCostOneLoadABatch() {
    AtomicInteger loads = new AtomicInteger();
    TableDecoder decoder =
        decoder(
            () -> {
              loads.incrementAndGet();
              return catalog("", TEXT_KEY + "n d:n long text");
            },
            "mapping.default.type=string");
    long readAt = System.nanoTime();

    assertThat(fields(decoder.decode(row("k", "d:n=1"), readAt))).containsExactly("n");
    assertThat(value(decoder.decode(row("k", "d:n=1", "d:x=2"), readAt)))
        .hasToString("Struct{n=1,d={x=2}}");
    assertThat(value(decoder.decode(row("k", "d:y=3"), readAt))).hasToString("Struct{d={y=3}}");
    assertThat(loads).hasValue(2);
  }

  @Test
  void overflowIsReadInItsRecordedFormat() {
    assertThat(
            value(
                decode(
                    catalog("", TEXT_KEY + "n d:n long text; * d:* string text"),
                    row("k", "d:n=1", "d:late=2"))))
        .hasToString("Struct{n=1,d={late=2}}");
  }

  @Test
  void elementWithItsOwnTypeTurnsTheMapToText() {
    DecodedRow row =
        decode(
            catalog("tags d:t_*", TEXT_KEY + "tags d:t_* long text; tags.b d:t_b boolean bytes"),
            row("k", "d:t_a=1", "d:t_b=\\xFF"));

    assertThat(value(row).getMap("tags")).isEqualTo(Map.of("a", "1", "b", "true"));
  }

  @Test
  void packedFieldsAreUnpackedWithTheirLearnedTypes() {
    RawRow cells = row("k", "d:all={\"qty\":3,\"at\":{\"x\":1}}");

    Struct typed =
        value(
            decode(
                catalog(
                    "(qty, at) d:all json",
                    TEXT_KEY + "(qty, at) d:all json<struct<qty:long,at:json>> text"),
                cells));
    Struct untyped =
        value(decode(CatalogEntry.EMPTY, cells, "mapping.columns=(qty, at) d:all json"));

    assertThat(List.of(typed.get("qty"), typed.get("at"))).containsExactly(3L, "{\"x\":1}");
    assertThat(List.of(untyped.get("qty"), untyped.get("at"))).containsExactly("3", "{\"x\":1}");
  }

  @Test
  void valuesHaveConnectsLogicalTypes() {
    Struct value =
        value(
            decode(
                CatalogEntry.EMPTY,
                row("k", "d:a=1.5", "d:b=1.50", "d:c=1970-01-02", "d:e=00:00:01", "d:f="),
                "mapping.encoding=text",
                "mapping.columns=a d:a decimal(9,2), b d:b decimal, c d:c date, e d:e time, f d:f"
                    + " int, at :timestamp"));

    assertThat(value.get("a")).isEqualTo(new BigDecimal("1.50"));
    assertThat(value.get("b")).isEqualTo("1.50");
    assertThat(value.get("f")).isNull();
    assertThat(
            Stream.of("c", "e", "at")
                .map(name -> ((java.util.Date) value.get(name)).toInstant().toEpochMilli()))
        .containsExactly(86_400_000L, 1000L, 7L);
    assertThat(value.schema().fields()).allMatch(field -> field.schema().isOptional());
  }

  @Test
  void presenceCellMakesARowAndAnUnmappedOneDoesNot() {
    String mapping = "mapping.columns=id :key string, v d:v string";

    assertThat(value(decode(CatalogEntry.EMPTY, row("k", "d:_0=x"), mapping)))
        .hasToString("Struct{id=k}");
    assertThat(decode(CatalogEntry.EMPTY, row("k", "d:other=x"), mapping).value()).isNull();
  }

  @Test
  void recordsOwnPartsGoBackWhereTheyCameFrom() {
    SourceRecord record =
        decode(
                CatalogEntry.EMPTY,
                row("k", "d:v=x", "d:h=y"),
                "mapping.columns=kafka.key :key string, kafka.value d:v string, kafka.headers.trace"
                    + " d:h string, kafka.timestamp :timestamp")
            .toRecord(Examples.TABLE, "topic", Map.of(), Map.of(), "poll");

    assertThat(record.value()).isEqualTo("x");
    assertThat(record.timestamp()).isEqualTo(7);
    assertThat(record.headers())
        .extracting(header -> header.key() + "=" + header.value())
        .containsExactly("trace=y", "hbase.table=t", "hbase.timestamp=7", "hbase.origin=poll");
  }

  @Test
  void unchosenFieldsAreLeftOutAndCanStillBeFilteredOn() {
    CatalogEntry entry =
        catalog(
            "id :key", "id :key string text; a d:a long text; b d:b long text; c d:c long text");
    String[] settings = {"mapping.fields=a", "filter.conditions=b > 1"};

    assertThat(fields(decode(entry, row("k", "d:a=1", "d:b=2", "d:c=bad"), settings)))
        .containsExactly("a");
    assertThat(decode(entry, row("k", "d:a=1", "d:b=1"), settings).value()).isNull();
  }

  @Test
  void deletedFamilyOfASubTableHasAKeyWithoutQualifier() {
    DecodedRow deleted =
        decode(
            CatalogEntry.EMPTY,
            RawRow.deleted(new byte[] {'r'}, new byte[] {'d'}, null, 9),
            "mapping.columns=row :key string, f :family, q :qualifier, v :value string");

    assertThat(deleted.key().value()).hasToString("Struct{row=r,f=d}");
    assertThat(deleted.value()).isNull();
    assertThat(deleted.timestamp()).isEqualTo(9);
  }

  @Test
  void unreadableCellFollowsThePolicy() {
    String mapping = "mapping.columns=id :key string, age d:age long, name d:name string";
    RawRow bad = row("u\\x01", "d:age=secret", "d:name=Ann");

    assertThatThrownBy(() -> decode(CatalogEntry.EMPTY, bad, mapping))
        .hasMessageStartingWith(
            "Table t, row u\\x01: column d:age has 6 bytes and not 8, but is mapped as long bytes.")
        .hasMessageNotContaining("secret");
    assertThat(decode(CatalogEntry.EMPTY, bad, mapping, "on.decode.error=skip")).isNull();
    assertThat(value(decode(CatalogEntry.EMPTY, bad, mapping, "on.decode.error=null")))
        .hasToString("Struct{id=u\u0001,name=Ann}");
  }

  @Test
  void unreadableKeyIsNeverSentAsNull() {
    assertThat(
            decode(
                CatalogEntry.EMPTY,
                row("abc", "d:v=x"),
                "mapping.columns=id :key long, v d:v",
                "on.decode.error=null"))
        .isNull();
  }

  @Test
  void scanAsksOnlyForMappedColumnsOfFamiliesThatExist() {
    RowDecoder decoder =
        decoder(() -> CatalogEntry.EMPTY, "mapping.columns=a d:a, m e:*, gone x:y").current();

    Map<String, String> asked = new TreeMap<>();
    decoder
        .select(new Scan())
        .getFamilyMap()
        .forEach(
            (family, columns) ->
                asked.put(
                    Bytes.toString(family),
                    columns == null
                        ? "*"
                        : columns.stream().map(Bytes::toString).collect(joining(" "))));

    assertThat(asked).isEqualTo(Map.of("d", "_0 a", "e", "*"));
  }

  @Test
  void guardFamiliesAreNoPartOfATable() {
    TableDescriptor table =
        TableDescriptorBuilder.newBuilder(Examples.TABLE)
            .setColumnFamily(ColumnFamilyDescriptorBuilder.of("d"))
            .setColumnFamily(ColumnFamilyDescriptorBuilder.of("_guard"))
            .setColumnFamily(
                ColumnFamilyDescriptorBuilder.newBuilder(new byte[] {'g'})
                    .setValue("hbaseconnect.guard", "true")
                    .build())
            .build();

    assertThat(TableDescription.familiesOf(table)).containsExactly("d");
  }

  private static DecodedRow decode(CatalogEntry entry, RawRow raw, String... settings) {
    return decoder(() -> entry, settings).decode(raw, System.nanoTime());
  }

  private static Struct value(DecodedRow decoded) {
    Struct value = (Struct) decoded.value().value();
    value.validate();
    return value;
  }

  private static List<String> fields(DecodedRow decoded) {
    return decoded.value().schema().fields().stream().map(Field::name).toList();
  }
}
