package io.hbaseconnect.source.form;

import static io.hbaseconnect.source.Examples.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.common.mapping.Mapping;
import io.hbaseconnect.common.mapping.MappingParser;
import io.hbaseconnect.common.mapping.TableMapping;
import io.hbaseconnect.common.mapping.Type;
import io.hbaseconnect.source.Examples;
import io.hbaseconnect.source.decode.RawRow;
import io.hbaseconnect.source.decode.SentSchema;
import io.hbaseconnect.source.decode.TableDecoder;
import io.hbaseconnect.source.offset.TopicForm;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueSchemaKeeperTest {
  private static final String REGISTRY = "value.converter.schema.registry.url=http://registry";
  private static final RawRow ROW = row("x", "d:a=1", "d:b=2", "d:c=3");
  private static final RawRow BARE_ROW = row("x", "d:_0=x");

  private final List<TopicForm> stored = new ArrayList<>();
  private CatalogEntry entry = CatalogEntry.EMPTY;
  private TopicFormKeeper keeper;

  @Test
  void newFieldComesLastAndADroppedOneStaysAsNull() {
    put("a d:a string, b d:b string");
    TableDecoder task = start();

    put("c d:c string, b d:b string");

    for (TableDecoder later : List.of(task, start())) {
      assertThat(schema(later)).isEqualTo("struct<a:string,b:string,c:string>");
      assertThat(decode(later, ROW).value()).hasToString("Struct{b=2,c=3}");
    }
  }

  @Test
  void nestedStructsKeepTheirFieldsToo() {
    put("s.a d:a string, list d:l json<array<struct<x:int,y:int>>>");
    TableDecoder task = start();

    put("s.b d:b string, s.a d:a string, list d:l json<array<struct<z:int,x:int>>>");

    SchemaAndValue value = decode(task, row("x", "d:a=1", "d:l=[{\"x\":1,\"z\":3},null]"));
    ((Struct) value.value()).validate();
    assertThat(value.value()).hasToString("Struct{s=Struct{a=1},list=[Struct{x=1,z=3}, null]}");
    assertThat(schema(task))
        .isEqualTo("struct<s:struct<a:string,b:string>,list:array<struct<x:int,y:int,z:int>>>");
  }

  @Test
  void droppedFieldsHaveTheSameSchemasAfterARestart() {
    put(
        "a d:a string, `é 1`.n d:b decimal(12,2), t d:t timestamp, u d:u timestamp(6), v d:v time,"
            + " w d:w time(9), day d:day date, m e:* byte, raw d:raw binary,"
            + " j d:j json<array<struct<x:float>>>");
    Schema before = decode(start(), BARE_ROW).schema();

    put("a d:a string");

    assertThat(decode(start(), BARE_ROW).schema()).isEqualTo(before);
  }

  @Test
  void taskThatMissedARevisionAgreesWithOneThatDidNot() {
    put("a d:a, b d:b, * d:*");
    record("z d:z long text");
    TableDecoder busy = start(REGISTRY);
    TableDecoder idle = start(REGISTRY);

    for (String column : List.of("b d:b", "x e:x", "y d:y", "a d:a")) {
      record(column + " long text");
      decode(busy, BARE_ROW);
    }

    assertThat(schema(idle))
        .isEqualTo(schema(busy))
        .isEqualTo(
            "struct<z:long,d:map<string,binary>,b:long,x:long,e:map<string,binary>,y:long,a:long>");
  }

  @Test
  void tasksThatMeetDifferentCellsGiveARegistryOneSchema() {
    record("a d:a long text");
    TableDecoder one = start(REGISTRY);
    TableDecoder other = start(REGISTRY);

    assertThat(decode(one, row("x", "d:stray=1")).schema())
        .isEqualTo(decode(other, row("y", "d:a=1")).schema());
  }

  @Test
  void topicOfAnOffsetWithoutASchemaKeepsItsOrder() {
    record("a d:a long text");
    record("x e:x long text");
    assertThat(SentSchema.typeOf(decode(start(), row("x", "e:stray=1")).schema()))
        .hasToString("struct<a:long,x:long,e:map<string,binary>>");
    TopicForm form = stored.get(0);
    TopicForm.Value value = form.value();
    stored.clear();
    stored.add(
        new TopicForm(
            form.key(),
            new TopicForm.Value(
                value.settings(), value.revision(), value.fields(), false, value.met(), null)));

    assertThat(schema(start(REGISTRY)))
        .isEqualTo("struct<a:long,x:long,e:map<string,binary>,d:map<string,binary>>");
  }

  @Test
  void restartTakesTheSchemaOfTheTaskWithTheLatestEntry() {
    put("a d:a string");
    start();
    TopicForm behind = stored.get(0);
    put("c d:c string, a d:a string");
    start();
    stored.add(0, behind);

    put("b d:b string, c d:c string, a d:a string");

    assertThat(schema(start())).isEqualTo("struct<a:string,c:string,b:string>");
  }

  @Test
  void ownSettingsDropAFieldUnlessTheyNameARegistry() {
    put("a d:a string, b d:b string");
    start();

    assertThat(schema(start(REGISTRY, "mapping.fields=b"))).isEqualTo("struct<a:string,b:string>");
    assertThat(schema(start("mapping.fields=a"))).isEqualTo("struct<a:string>");
    assertThat(schema(start("mapping.fields=a"))).isEqualTo("struct<a:string>");
  }

  @Test
  void emptyTableBindsItsTopicToNoSchema() {
    put("id :key string, a d:a string, b d:b string");
    TableDecoder task = Examples.decoder(() -> entry, REGISTRY);
    keeper = TopicFormKeeper.hold(task, List.of(), false, stored::add, compiled -> {});
    keeper.settleOnce(() -> false);

    put("id :key string, b d:b long text");

    assertThat(schema(task)).isEqualTo("struct<id:string,b:long>");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          byte                | int
          int                 | long
          long                | double
          float               | double
          decimal(10,2)       | decimal(12,2)
          json<struct<n:int>> | json<struct<n:long>>
          """)
  void widerTypeGoesToARegistry(String from, String to) {
    put("a d:a " + from);
    TableDecoder task = start(REGISTRY);

    put("a d:a " + to);

    assertThat(schema(task)).contains(to.replace("json<", ""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          long                | string                 | "a" changes from long to string
          long                | int                    | "a" changes from long to int
          long                | decimal(19,0)          | "a" changes from long to decimal(19,0)
          decimal(10,2)       | decimal(11,3)          | "a" changes from decimal(10,2) to decimal(11,3)
          date                | timestamp              | "a" changes from date to timestamp(3)
          timestamp           | timestamp(6)           | "a" changes from timestamp(3) to timestamp(6)
          json<struct<n:int>> | json<struct<n:string>> | "a.n" changes from int to string
          array<int>          | array<string>          | "a" changes from int to string
          """)
  void otherChangeOfTypeStopsBeforeARegistryUntilTheFieldHasANewName(
      String from, String to, String message) {
    put("a d:a " + from);
    TableDecoder task = start(REGISTRY);
    Schema before = decode(task, BARE_ROW).schema().field("a").schema();

    put("a d:a " + to);

    assertThatThrownBy(() -> decode(task, BARE_ROW)).hasMessageContaining(message);
    assertThatThrownBy(() -> start(REGISTRY)).hasMessageContaining(message);
    put("a_2 d:a " + to);
    assertThat(decode(start(REGISTRY), BARE_ROW).schema().fields())
        .hasSize(2)
        .first()
        .satisfies(field -> assertThat(field.schema()).isEqualTo(before));
  }

  @Test
  void ownMappingOrTheLackOfARegistryLetsATypeChange() {
    put("a d:a long text");
    TableDecoder plain = start();

    put("a d:a string");

    assertThat(schema(start(REGISTRY, "mapping.columns=a d:a string")))
        .isEqualTo("struct<a:string>");
    assertThat(decode(plain, ROW).value()).hasToString("Struct{a=1}");
  }

  /** A task that starts on a table with rows, from all that was stored. */
  private TableDecoder start(String... settings) {
    TableDecoder decoder = Examples.decoder(() -> entry, settings);
    keeper =
        TopicFormKeeper.hold(
            decoder,
            List.copyOf(stored),
            !stored.isEmpty(),
            form -> stored.add(0, form),
            compiled -> {});
    keeper.settleOnce(() -> true);
    return decoder;
  }

  private void put(String mapping) {
    store(entry.declaring(new TableMapping(Mapping.parse(mapping), null, "d", "|", 0, Set.of())));
  }

  private void record(String column) {
    store(entry.with(MappingParser.parseEntry(column)));
  }

  private void store(CatalogEntry next) {
    entry = new CatalogEntry(entry.revision() + 1, next.declared(), next.key(), next.columns());
  }

  private static SchemaAndValue decode(TableDecoder decoder, RawRow raw) {
    return decoder.decode(raw, System.nanoTime()).value();
  }

  private static String schema(TableDecoder decoder) {
    Type type = SentSchema.typeOf(decode(decoder, BARE_ROW).schema());
    return type.toString();
  }
}
