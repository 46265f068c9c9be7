package io.hbaseconnect.source.form;

import static io.hbaseconnect.source.Examples.catalog;
import static io.hbaseconnect.source.Examples.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.common.mapping.Mapping;
import io.hbaseconnect.common.mapping.TableMapping;
import io.hbaseconnect.source.Examples;
import io.hbaseconnect.source.decode.DecodedRow;
import io.hbaseconnect.source.decode.RawRow;
import io.hbaseconnect.source.decode.TableDecoder;
import io.hbaseconnect.source.offset.TopicForm;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.junit.jupiter.api.Test;

class TopicFormKeeperTest {
  private static final CatalogEntry COMPOSITE =
      catalog("a :key, b :key", "a :key string text; b :key long text; n d:n long text");
  private static final RawRow ROW = row("x|1", "d:n=5");
  private static final String TEXT = "mapping.default.type=string";

  private final List<TopicForm> stored = new ArrayList<>();
  private CatalogEntry entry = CatalogEntry.EMPTY;
  private TopicFormKeeper keeper;

  @Test
  void sinksFirstEntryChangesNeitherKeysNorFamilies() {
    TableDecoder task = start(TEXT);
    assertThat(decode(task, ROW).key().value()).isEqualTo("x|1");

    store(COMPOSITE);

    for (TableDecoder later : List.of(task, start(TEXT))) {
      DecodedRow decoded = decode(later, row("x|1", "d:n=5", "e:z=6"));
      assertThat(decoded.key().value()).isEqualTo("x|1");
      assertThat(decoded.value().value()).hasToString("Struct{e={z=6},a=x,b=1,n=5}");
      assertThat(fields(decoded)).containsExactly("d", "e", "a", "b", "n");
    }
  }

  @Test
  void newMappingInTheCatalogLeavesTheKeysAlone() {
    put("id :key string, n d:n string");
    TableDecoder task = start();
    decode(task, ROW);

    put("a :key string, b :key int text, n d:n string");

    assertThat(decode(task, ROW).key().value()).isEqualTo("x|1");
    assertThat(decode(start("on.decode.error=skip"), ROW).key().value()).isEqualTo("x|1");
    assertThat(decode(start("mapping.columns=n d:n string"), ROW).key().value()).isEqualTo("x|1");
  }

  @Test
  void connectorsOwnKeyEntriesChangeTheForm() {
    decode(start("mapping.columns=id :key string, n d:n"), ROW);

    assertThat(decode(start("mapping.columns=a :key, b :key, n d:n"), ROW).key().value())
        .hasToString("Struct{a=x,b=1}");
  }

  @Test
  void mappingFromHCatalogIsNotTheConnectorsOwn() {
    String before = "mapping.columns=id :key string, n d:n";
    String after = "mapping.columns=a :key, b :key, n d:n";
    decode(start(before, "task.hcatalog." + before), ROW);

    assertThat(decode(start(after, "task.hcatalog." + after), ROW).key().value()).isEqualTo("x|1");
  }

  @Test
  void keyThatWasSentWholeUnderOlderOffsetsStaysWhole() {
    String[] settings = {"mapping.columns=a :key string, b :key byte, n d:n", "row.key.delimiter="};
    RawRow row = row("ab\\x07", "d:n=5");
    assertThat(decode(start(settings), row).key().value()).hasToString("Struct{a=ab,b=7}");

    TableDecoder upgraded = Examples.decoder(() -> entry, settings);
    keeper =
        TopicFormKeeper.hold(
            upgraded, List.of(), true, form -> stored.add(0, form), compiled -> {});

    assertThat(decode(upgraded, row).key().value()).isEqualTo(new byte[] {'a', 'b', 7});
    assertThat(decode(upgraded, row).value().value()).hasToString("Struct{a=ab,b=7,n=5}");
    assertThat(decode(start(settings), row).key().value()).isEqualTo(new byte[] {'a', 'b', 7});
  }

  @Test
  void emptyTableTakesTheFormOfItsFirstRows() {
    TableDecoder task = start();
    keeper.settleOnce(() -> false);

    store(COMPOSITE);

    assertThat(decode(task, ROW).key().value()).hasToString("Struct{a=x,b=1}");
  }

  @Test
  void taskWithoutRowsSettlesOnceTheTableHasSome() {
    TableDecoder task = start();
    keeper.settleOnce(() -> true);

    store(COMPOSITE);

    assertThat(decode(task, ROW).key().schema()).isEqualTo(Schema.BYTES_SCHEMA);
  }

  @Test
  void keyThatDoesNotFitTheTopicsFormSaysHowToChangeIt() {
    put("id :key int, n d:n string");
    TableDecoder task = start();
    decode(task, row("abcd", "d:n=5"));

    put("id :key string, n d:n string");

    assertThatThrownBy(() -> decode(task, ROW))
        .hasMessageContaining("reset the connector's offsets");
  }

  @Test
  void cellsAreNotSentUnderTheKeysOfRows() {
    put("id :key string, n d:n string");
    TableDecoder task = start();
    decode(task, ROW);

    put("id :key string, q :qualifier, v :value string");

    assertThatThrownBy(() -> decode(task, ROW))
        .hasMessageContaining("other :family and :qualifier");
  }

  @Test
  void lostEntryStopsTheTableUntilItIsBack() {
    store(COMPOSITE);
    CatalogEntry saved = entry;
    TableDecoder task = start();
    decode(task, ROW);

    entry = CatalogEntry.EMPTY;

    assertThatThrownBy(() -> decode(task, ROW))
        .hasMessageContaining("has been deleted or may no longer be read");
    assertThatThrownBy(this::start).hasMessageContaining("has been deleted");
    entry = saved;
    assertThat(decode(start(), ROW).value().value()).hasToString("Struct{a=x,b=1,n=5}");
  }

  @Test
  void ownMappingTakesOverFromALostEntryWithTheSameKeys() {
    store(COMPOSITE);
    decode(start(), ROW);

    entry = CatalogEntry.EMPTY;

    DecodedRow decoded = decode(start("mapping.columns=n d:n long text"), ROW);
    assertThat(decoded.key().value()).hasToString("Struct{a=x,b=1}");
    assertThat(decoded.value().value()).hasToString("Struct{n=5}");
  }

  @Test
  void lostEntryThatNoFieldRestsOnIsNoFault() {
    store(COMPOSITE);
    TableDecoder task = start("mapping.columns=a :key string, b :key long text, n d:n long text");
    decode(task, ROW);

    entry = CatalogEntry.EMPTY;

    assertThat(decode(task, ROW).value().value()).hasToString("Struct{a=x,b=1,n=5}");
  }

  @Test
  void fieldThatACellBroughtSurvivesARestart() {
    store(COMPOSITE);
    assertThat(fields(decode(start(), ROW))).doesNotContain("d");

    decode(start(), row("x|1", "d:other=1"));

    assertThat(fields(decode(start(), ROW))).contains("d");
  }

  @Test
  void untypedFieldStaysWhenASinkRecordsOtherColumns() {
    TableDecoder task = start("mapping.columns=n d:n, note d:note");
    decode(task, ROW);

    store(COMPOSITE);

    assertThat(fields(decode(task, ROW))).contains("note");
  }

  private TableDecoder start(String... settings) {
    TableDecoder decoder = Examples.decoder(() -> entry, settings);
    keeper =
        TopicFormKeeper.hold(
            decoder,
            stored.stream().limit(1).toList(),
            !stored.isEmpty(),
            form -> stored.add(0, form),
            compiled -> {});
    return decoder;
  }

  private void put(String mapping) {
    store(entry.declaring(new TableMapping(Mapping.parse(mapping), null, "d", "|", 0, Set.of())));
  }

  private void store(CatalogEntry next) {
    entry = new CatalogEntry(entry.revision() + 1, next.declared(), next.key(), next.columns());
  }

  private static DecodedRow decode(TableDecoder decoder, RawRow raw) {
    return decoder.decode(raw, System.nanoTime());
  }

  private static List<String> fields(DecodedRow decoded) {
    return decoded.value().schema().fields().stream().map(Field::name).toList();
  }
}
