package io.hbaseconnect.e2e;

import static io.hbaseconnect.e2e.fixture.Table.family;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import io.hbaseconnect.e2e.fixture.Alone;
import io.hbaseconnect.e2e.fixture.AvroTopic;
import io.hbaseconnect.e2e.fixture.CommandLine;
import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.EndToEnd;
import io.hbaseconnect.e2e.fixture.Json;
import io.hbaseconnect.e2e.fixture.Page;
import io.hbaseconnect.e2e.fixture.Registry;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.SchemaFormats;
import io.hbaseconnect.e2e.fixture.Sink;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.e2e.fixture.Table;
import io.hbaseconnect.e2e.fixture.Verifier;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecordBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The recipes of the manual's page on registries, with Apicurio's converters and its registry. */
@EndToEnd
@Alone
class RegistriesIT {
  private static final String AVRO_SOURCE = "Avro out of HBase";
  private static final String ORDER =
      """
      {type: 'record', name: 'Order', fields: [
        {name: 'qty', type: '%s'},
        {name: 'price', type: {type: 'bytes', logicalType: 'decimal', precision: 10, scale: %d}},
        {name: 'state', type: {type: 'enum', name: 'State', symbols: [%s]}},
        {name: 'code', type: ['null', 'int', 'string'], default: null},
        {name: 'note', type: ['string', 'null'], default: 'none'},
        {name: 'seen', type: {type: 'long', logicalType: 'timestamp-micros'}, default: 7}%s]}
      """;
  private static final String SHELF = ", {name: 'shelf', type: 'string', default: 'A1'}";

  private final Page page = Page.read("registries.md");

  RegistriesIT() throws IOException {}

  @Test
  void avroGoesThroughTheTableWhileItsSchemaEvolves(Scenario scenario, @TempDir Path folder)
      throws Exception {
    Registry registry = install(scenario, Map.of());
    Table table = scenario.table().create(List.of(family("d", 1)), "m");
    AvroTopic in = new AvroTopic(registry, scenario.topic());
    AvroTopic out = new AvroTopic(registry, scenario.output());
    Schema first = order("int", 2, "'NEW'", "");
    in.send("a", order(first, 1, "12.50", "NEW").set("code", 7).build());
    in.send("z", order(first, 2, "-0.01", "NEW").set("code", "x").set("note", null).build());
    Config<Sink> sink = sink(scenario, registry, "Avro into HBase");
    sink.deploy().awaitCommitted();
    // Only one of the two tasks meets this column.
    table.put("{z: {'d:stray': 'hi'}}");
    Config<Source> config = source(scenario, registry, AVRO_SOURCE);
    Source source = config.deploy();
    await(
        source,
        out,
        "a",
        "{qty: 1, price: 12.50, state: 'NEW', code: '7', note: 'none', seen: 7, d: null}");
    await(
        source,
        out,
        "z",
        "{qty: 2, price: -0.01, state: 'NEW', code: 'x', note: null, seen: 7, d: {stray: 'hi'}}");
    assertThat(out.schemas()).hasSize(1);

    Schema second = order("long", 2, "'NEW', 'PAID'", SHELF);
    in.send("a", order(second, 3_000_000_000L, "1.00", "PAID").set("note", null).build());
    in.send("z", null);
    await(
        source,
        out,
        "a",
        "{qty: 3000000000, price: 1.00, state: 'PAID', code: null, note: null, seen: 7, d: null,"
            + " shelf: 'A1'}");
    await(source, out, "z", "null");
    assertThat(table.rows().get("a")).doesNotContainKeys("d:note", "d:code");
    Verifier verifier = new Verifier(new CommandLine(folder, ""), scenario);
    assertThat(verifier.verify(config).counts()).containsExactly(0, 1, 0, 0, 0);
    assertThat(verifier.verify(sink).counts()).containsExactly(0, 1, 0, 0, 0);

    in.send("y", order(order("long", 3, "'NEW', 'PAID'", SHELF), 4L, "0.125", "NEW").build());
    Page change = page.section("When a type changes");
    assertThat(source.awaitFailure()).contains(change.block("text").strip(), "a new name");
    assertThat(out.schemas()).hasSize(2);

    reconfigure(source, config.with("mapping.columns", "price_2 d:price, * d:*"));
    assertThat(change.block("properties")).contains("price_2 d:price, * d:*");
    await(
        source,
        out,
        "y",
        "{qty: 4, price: null, state: 'NEW', code: null, note: 'none', seen: 7, d: null, shelf:"
            + " 'A1', price_2: 0.125}");
    assertEachFormatAccepts(scenario, registry, out.schemas().subList(1, out.schemas().size()));

    reconfigure(source, config.with(change.settings(1)));
    in.send("x", order(order("long", 3, "'NEW', 'PAID'", SHELF), 5L, "0.375", "NEW").build());
    await(
        source,
        out,
        "x",
        "{qty: 5, price: 0.375, state: 'NEW', code: null, note: 'none', seen: 7, d: null, shelf:"
            + " 'A1', price_2: null}");
  }

  @Test
  void mappingPutUnderARunningSourceGivesSchemasThatEachFormatAccepts(
      Scenario scenario, @TempDir Path folder) throws Exception {
    Registry registry = install(scenario, Map.of());
    Page rules = page.section("How the source's schema changes");
    Table table = scenario.table().create(List.of(family("d", 1)), "m");
    AvroTopic out = new AvroTopic(registry, scenario.output());
    CommandLine cli = new CommandLine(folder, "");
    table.put("{a: {'d:name': 'Ann', 'd:qty': '5'}, z: {'d:qty': '6'}}");
    put(cli, scenario, rules.blocks("text").get(0));
    Source source = source(scenario, registry, AVRO_SOURCE).deploy();
    await(source, out, "a", "{id: 'a', name: 'Ann', qty: 5}");
    await(source, out, "z", "{id: 'z', name: null, qty: 6}");

    put(cli, scenario, rules.blocks("text").get(1));
    table.put("{a: {'d:city': 'Oslo'}}");
    await(source, out, "a", rules.block("json"));

    source.stop();
    put(
        cli,
        scenario,
        "id :key string, at.lon d:lon string, qty d:qty long text, city d:city string");
    source.resume();
    table.put("{z: {'d:lon': '10'}}");
    await(source, out, "z", "{id: 'z', name: null, qty: 6, city: null, at: {lon: '10'}}");

    String nested = "id :key string, at.lat d:lat string, at.lon d:lon string, ";
    put(cli, scenario, nested + "qty d:qty string");
    assertThat(source.awaitFailure()).contains("field \"qty\" changes from long to string");

    put(cli, scenario, nested + "qty_2 d:qty string");
    source.stop();
    source.resume();
    table.put("{a: {'d:qty': 'many', 'd:lat': '59'}}");
    await(
        source,
        out,
        "a",
        "{id: 'a', name: null, qty: null, city: null, at: {lon: null, lat: '59'}, qty_2: 'many'}");
    assertThat(out.schemas()).hasSize(4);
    assertEachFormatAccepts(scenario, registry, out.schemas().subList(1, 4));
    assertThat(out.schemas().subList(0, 2))
        .as("Protobuf's rule on a wider number")
        .map(
            schema ->
                registry
                    .register(scenario.name(), "PROTOBUF", SchemaFormats.protobuf(schema))
                    .isPresent())
        .containsExactly(true, false);
  }

  @Test
  void registryOfTheWorkersConverterRefusesATypeChangeOnlyAfterTheLogHasExplainedIt(
      Scenario scenario, @TempDir Path folder) throws Exception {
    Registry registry =
        install(
            scenario,
            Maps.filterKeys(
                page.section(AVRO_SOURCE).settings(0), key -> key.contains("converter")));
    Table table = scenario.table().create("d").put("{a: {'d:qty': '5'}}");
    AvroTopic out = new AvroTopic(registry, scenario.output());
    CommandLine cli = new CommandLine(folder, "");
    put(cli, scenario, "id :key string, qty d:qty long text");
    Source source = scenario.source().deploy();
    await(source, out, "a", "{id: 'a', qty: 5}");

    put(cli, scenario, "id :key string, qty d:qty string");
    table.put("{a: {'d:qty': 'many'}}");
    assertThat(source.awaitFailure()).contains("RuleViolationException");
    assertThat(scenario.workerLog())
        .containsSubsequence("field \"qty\" changes from long to string", "RuleViolationException");

    put(cli, scenario, "id :key string, qty_2 d:qty string");
    source.stop();
    source.resume();
    await(source, out, "a", "{id: 'a', qty: null, qty_2: 'many'}");
  }

  @Test
  void jsonWithRegisteredSchemasCopiesATable(Scenario scenario) throws Exception {
    Registry registry = install(scenario, Map.of());
    String recipe = "JSON with its schema in the registry";
    Table table = scenario.table().create("d").put("{a: {'d:n': '5', 'd:price': '12.50'}}");
    Table copy = scenario.table(scenario.name() + "_copy");
    String mapping = "id :key string, n d:n int text, price d:price decimal(10,2) text";
    Config<Source> config = source(scenario, registry, recipe).with("mapping.columns", mapping);
    Source source = config.deploy();
    Sink sink =
        sink(scenario, registry, recipe)
            .with("topics", scenario.output().name())
            .with("table.name.format", copy.name())
            .with("mapping.columns", "id :key, * d:*")
            .with("mapping.encoding", "text")
            .deploy();
    sink.await().until(() -> copy.exists() && copy.rows().equals(table.rows()));

    reconfigure(
        source,
        config.with("mapping.columns", "city d:city string, " + mapping.replace("int", "long")));
    table.put("{b: {'d:n': '3000000000', 'd:city': 'Oslo'}}");
    sink.await().until(() -> copy.rows().equals(table.rows()));
    assertThat(registry.versions(scenario.output().name() + "-value"))
        .map(schema -> Json.parse(schema).findValuesAsText("field"))
        .containsExactly(List.of("id", "n", "price"), List.of("id", "n", "price", "city"));

    table.delete("b");
    assertThat(sink.awaitFailure()).contains("ExtJsonConverter.toConnectData");
  }

  /** Last, each format must refuse a schema that breaks the source's rules. */
  private static void assertEachFormatAccepts(
      Scenario scenario, Registry registry, List<Schema> schemas) {
    String protobuf = scenario.name() + "-protobuf";
    String json = scenario.name() + "-json";
    assertThat(schemas).hasSizeGreaterThan(1);
    for (Schema schema : schemas) {
      assertThat(registry.register(protobuf, "PROTOBUF", SchemaFormats.protobuf(schema)))
          .as("Protobuf for " + schema)
          .isPresent();
      assertThat(registry.register(json, "JSON", SchemaFormats.jsonSchema(schema)))
          .as("JSON Schema for " + schema)
          .isPresent();
    }
    Schema other = SchemaBuilder.record("Value").fields().optionalString("other").endRecord();
    assertThat(registry.register(protobuf, "PROTOBUF", SchemaFormats.protobuf(other))).isEmpty();
    assertThat(registry.register(json, "JSON", SchemaFormats.jsonSchema(other))).isEmpty();
  }

  private Registry install(Scenario scenario, Map<String, String> more) throws IOException {
    Map<String, String> settings = new HashMap<>(more);
    settings.putAll(page.section("Install the converters").settings(0));
    return new Registry(scenario).install(settings);
  }

  private Config<Sink> sink(Scenario scenario, Registry registry, String recipe)
      throws IOException {
    Config<Sink> own = scenario.sink();
    return own.with(registry.aimed(page.section(recipe).settings(0))).with(own.settings());
  }

  private Config<Source> source(Scenario scenario, Registry registry, String recipe)
      throws IOException {
    Config<Source> own = scenario.source();
    return own.with(registry.aimed(page.section(recipe).settings(0))).with(own.settings());
  }

  private static void put(CommandLine cli, Scenario scenario, String mapping) throws Exception {
    cli.succeed(
        "mapping", "put", cli.file(scenario.source().with("mapping.columns", mapping.strip())));
  }

  private static void reconfigure(Source source, Config<Source> changed) {
    source.stop();
    changed.deploy();
    source.resume();
  }

  /** Compares the text, and so the order of the fields too. */
  private static void await(Source source, AvroTopic topic, String key, String value) {
    source
        .await()
        .untilAsserted(
            () ->
                assertThat((Object) topic.latest().path(key))
                    .hasToString(Json.parse(value).toString()));
  }

  private static Schema order(String qty, int scale, String states, String more) {
    return new Schema.Parser()
        .parse(Json.parse(ORDER.formatted(qty, scale, states, more)).toString());
  }

  private static GenericRecordBuilder order(Schema schema, Number qty, String price, String state) {
    return new GenericRecordBuilder(schema)
        .set("qty", qty)
        .set("price", new BigDecimal(price))
        .set("state", new GenericData.EnumSymbol(schema.getField("state").schema(), state));
  }
}
