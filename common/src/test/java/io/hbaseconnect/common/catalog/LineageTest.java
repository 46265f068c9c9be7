package io.hbaseconnect.common.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.storage.SimpleHeaderConverter;
import org.junit.jupiter.api.Test;

class LineageTest {
  private static final String GOLDEN = "hbase://12e4-east/7:9,orders hbase://west/zoë.v-2";
  private static final Set<TableId> TABLES =
      Set.of(
          new TableId("west", "zoë.v-2"),
          new TableId("12e4-east", "orders"),
          new TableId("12e4-east", "7:9"));

  @Test
  void headerHasItsGoldenText() {
    assertThat(Lineage.write(TABLES)).isEqualTo(GOLDEN);
    assertThat(Lineage.read(GOLDEN)).isEqualTo(TABLES);
  }

  @Test
  void headerIsReadWhicheverConvertersItHasPassed() {
    SimpleHeaderConverter guessing = new SimpleHeaderConverter();
    String json = "{\"schema\":{\"type\":\"string\"},\"payload\":\"" + GOLDEN + "\"}";

    for (Object value :
        List.of(
            guessing
                .toConnectHeader(
                    "t", "h", guessing.fromConnectHeader("t", "h", Schema.STRING_SCHEMA, GOLDEN))
                .value(),
            guessing.toConnectHeader("t", "h", json.getBytes(UTF_8)).value(),
            GOLDEN.getBytes(UTF_8),
            json)) {
      assertThat(Lineage.read(Lineage.text(value))).isEqualTo(TABLES);
    }
  }

  @Test
  void inflowHasItsGoldenCellsAndPassesOverOthers() {
    Map<String, String> golden =
        Map.of("hbase://east/sales:orders", "", "topic:orders", "fail", "topic:meant", "");
    Inflow inflow =
        new Inflow(
            Set.of(new TableId("east", "sales:orders")), Map.of("orders", true, "meant", false));
    Map<String, String> later = new HashMap<>(golden);
    later.put("other", "x");

    assertThat(inflow.toCells()).isEqualTo(golden);
    assertThat(Inflow.ofCells(later)).isEqualTo(inflow);
  }
}
