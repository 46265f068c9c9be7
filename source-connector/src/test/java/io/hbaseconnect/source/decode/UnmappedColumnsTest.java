package io.hbaseconnect.source.decode;

import static io.hbaseconnect.source.Examples.catalog;
import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.source.Examples;
import io.hbaseconnect.source.filter.FilterConditions;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

class UnmappedColumnsTest {
  private static final String MAPPING =
      "mapping.columns=id :key string, v d:v string, w d:w string";

  private final List<String> warnings = new ArrayList<>();
  private CatalogEntry entry = CatalogEntry.EMPTY;
  private int loads;

  @Test
  void firstColumnIsNamedOnceWithoutItsRowOrValue() {
    UnmappedColumns columns = watch(MAPPING);

    List.of("v", "extra", "extra", "more").forEach(name -> columns.dropped(put("d", name)));

    assertThat(warnings)
        .singleElement()
        .asString()
        .contains("column d:extra,", "Add it to mapping.columns", "mapping.fields")
        .doesNotContain("secret");
    assertThat(loads).isEqualTo(2);
  }

  @Test
  void markersGuardsAndThePresenceCellAreNoColumns() {
    UnmappedColumns columns = watch(MAPPING);

    columns.dropped(put("d", "_0"));
    columns.dropped(put("_guard", "m"));
    columns.dropped(cell("d", "extra", KeyValue.Type.Delete));
    columns.dropped(cell("d", "extra", KeyValue.Type.DeleteColumn));
    columns.dropped(cell("d", "", KeyValue.Type.DeleteFamily));
    columns.dropped(cell("d", "", KeyValue.Type.DeleteFamilyVersion));

    assertThat(warnings).isEmpty();
    assertThat(loads).isOne();
  }

  @Test
  void subTableHidesThePresenceCellWithoutAWarning() {
    watch("mapping.columns=id :key string, q :qualifier string, v :value string")
        .dropped(put("d", "_0"));

    assertThat(warnings).isEmpty();
  }

  @Test
  void guardOfAnyNameIsSparedWhereFamiliesCannotBeListed() {
    TableDecoder decoder =
        new TableDecoder(
            Examples.TABLE,
            Examples.config(MAPPING).decoding(),
            FilterConditions.NONE,
            () -> entry,
            null);

    new UnmappedColumns(decoder, warnings::add).dropped(put("own_guard", "m"));

    assertThat(warnings).isEmpty();
  }

  @Test
  void listOfFieldsLeavesAllOthersOutOnPurpose() {
    UnmappedColumns columns = watch(MAPPING, "mapping.fields=v");

    columns.dropped(put("d", "w"));
    columns.dropped(put("d", "extra"));

    assertThat(warnings).isEmpty();
  }

  @Test
  void columnThatASinkHasJustRecordedIsMapped() {
    entry = catalog("id :key, v d:v", "id :key string text; v d:v string text");
    UnmappedColumns columns = watch();
    entry = catalog("id :key, v d:v, w d:w", "id :key string text; w d:w string text");

    columns.dropped(put("d", "w"));
    assertThat(warnings).isEmpty();

    columns.dropped(put("d", "x"));
    assertThat(warnings).singleElement().asString().contains("d:x", "mapping put");
  }

  @Test
  void qualifierCannotBreakOrFloodTheLog() {
    watch(MAPPING).dropped(put("d", "a\n" + "b".repeat(10_000)));

    assertThat(warnings).singleElement().asString().hasLineCount(1).hasSizeLessThan(600);
  }

  private UnmappedColumns watch(String... settings) {
    return new UnmappedColumns(
        Examples.decoder(
            () -> {
              loads++;
              return entry;
            },
            settings),
        warnings::add);
  }

  private static Cell put(String family, String qualifier) {
    return cell(family, qualifier, KeyValue.Type.Put);
  }

  private static Cell cell(String family, String qualifier, KeyValue.Type type) {
    return new KeyValue(
        Bytes.toBytes("secret row"),
        Bytes.toBytes(family),
        Bytes.toBytes(qualifier),
        7,
        type,
        Bytes.toBytes("secret value"));
  }
}
