package io.hbaseconnect.source.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.common.config.MappingSettings;
import io.hbaseconnect.common.connection.ConnectionSettings;
import io.hbaseconnect.source.Examples;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.kafka.common.config.ConfigDef;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourceConfigTest {
  /** Offsets hold these. If they changed, an upgrade would look like a change of the settings. */
  @Test
  void digestsOfTheSettingsStayAsTheyAre() {
    assertThat(
            Examples.config(
                    "mapping.columns=id :key long,  v d:v",
                    "row.key.salt.buckets=4",
                    "mapping.name=m")
                .decoding()
                .digests())
        .extracting(SettingDigests::key, SettingDigests::value)
        .containsExactly("e666dd87", "4f13869a");
  }

  @Test
  void defaultsArePinned() {
    Map<String, Object> defaults = new HashMap<>(SourceConfig.definition().defaultValues());
    defaults.keySet().removeAll(MappingSettings.keys());
    defaults.keySet().removeAll(ConnectionSettings.define(new ConfigDef()).names());
    defaults.values().removeIf(Objects::isNull);

    assertThat(new TreeMap<>(defaults))
        .hasToString(
            "{capture=poll, capture.log.backlog.files=50, capture.log.ports=[],"
                + " capture.log.timeout.ms=120000, deletes=tombstone, field.names=avro,"
                + " filter.match=all, heartbeat.interval.ms=60000, mapping.default.type=binary,"
                + " mode=incremental, on.decode.error=fail, on.oversized.record=fail,"
                + " output.format=plain, poll.interval.ms=1000, reconcile=true,"
                + " reconcile.interval.ms=60000, reconcile.load.percent=10,"
                + " reconcile.table=connect_state, scan.delay.ms=5000, scan.lookback.ms=0,"
                + " snapshot.rows.per.second=0, tables=[], tables.check.interval.ms=10000,"
                + " topic.name.format=${table}, versions=1}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tables=                                             | tables
          capture=log;reconcile=false                         | capture
          capture=log;hbase.client.netty.tls.enabled=true     | capture
          capture=log;capture.log.ports=9-8                   | capture.log.ports
          capture=log;capture.log.peer=a-b                    | capture.log.peer
          tables=a b                                          | tables
          tables.regex=x.*                                    | tables
          tables=;tables.regex=(                              | tables.regex
          tables=;tables.regex=x;versions=0                   | versions
          tables=a:b, a.b                                     | topic.name.format
          tables=a_b, a.b                                     | topic.name.format
          topic.name.format=${topic}                          | topic.name.format
          heartbeat.topic=a b                                 | heartbeat.topic
          time.range.start=yesterday                          | time.range.start
          time.range.start=2024-02-29;time.range.end=1000     | time.range.end
          table.override.t.versions=many                      | table.override.t.versions
          table.override.t.mode=twice                         | table.override.t.mode
          table.override.other.mode=once                      | table.override.other.mode
          table.override.t.tables=x                           | table.override.t.tables
          """)
  void faultIsReportedOnItsKey(String settings, String key) {
    assertThatThrownBy(() -> new SourceConfig(Examples.settings(settings.split(";", -1))))
        .isInstanceOfSatisfying(
            InvalidSetting.class, fault -> assertThat(fault.key()).isEqualTo(key));
  }

  @Test
  void overrideAppliesToItsTableInEitherSpelling() {
    SourceConfig config =
        new SourceConfig(
            Examples.settings(
                "tables= s:a,s:b , t,",
                "table.override.s:a.mode= ONCE",
                "table.override.s.b.topic.name.format=bees"));

    assertThat(config.listedTables())
        .map(config::table)
        .map(table -> table.topic() + " " + table.reading().follows())
        .containsExactly("s.a false", "bees true", "t true");
  }

  @Test
  void tablesMayShareATopicOnPurpose() {
    assertThat(
            new SourceConfig(Examples.settings("tables=a, b", "topic.name.format=all"))
                .listedTables())
        .hasSize(2);
  }

  @Test
  void patternNeverMatchesSystemTablesOrTheCatalog() {
    SourceConfig config =
        new SourceConfig(
            Examples.settings("tables=", "tables.regex=.*", "catalog.table=default:maps"));

    assertThat(
            Stream.of("hbase:meta", "maps", "connect_catalog", "orders")
                .map(TableName::valueOf)
                .filter(config::reads))
        .containsExactly(TableName.valueOf("orders"));
  }

  @Test
  void startAloneIsWhereFollowingBeginsAndOtherwiseBoundsTheCells() {
    ReadSettings following = Examples.config("time.range.start=1970-01-02").reading();
    ReadSettings once = Examples.config("time.range.start=1970-01-02", "mode=once").reading();

    assertThat(following.followFrom()).contains(86_400_000L);
    assertThat(following.oldestCell()).isZero();
    assertThat(once.followFrom()).isEmpty();
    assertThat(once.oldestCell()).isEqualTo(86_400_000L);
  }

  @Test
  void patternMatchesNoUsersStateTable() {
    SourceConfig config = new SourceConfig(Examples.settings("tables=", "tables.regex=.*"));

    assertThat(
            List.of(
                "connect_state", "connect_state_sales", "sales:connect_state", "connect_states"))
        .filteredOn(name -> config.reads(TableName.valueOf(name)))
        .containsExactly("connect_states");
  }
}
