package io.hbaseconnect.sink.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.common.config.MappingSettings;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SinkConfigTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          row.key.expression=1 + 1                                   | row.key.expression
          table.name.format=a b                                      | table.name.format
          mapping.columns=a d:a;timestamp.duplicates=advance         | timestamp.duplicates
          mapping.columns=a d:a int;write.mode=increment             | mapping.columns
          mapping.columns=a d:a long;write.mode=append               | mapping.columns
          mapping.columns=a _guard:a                                 | mapping.columns
          mapping.columns=a d:a;column.family.expression=a           | column.family.expression
          check.value.expression=a                                   | check.column
          check.column=name                                          | check.column
          check.column=d:a;check.operator=<                          | check.value.expression
          check.column=d:a;check.operator=like                       | check.operator
          outcome.topic=out                                          | outcome.topic
          check.column=d:a;outcome.topic=out                         | outcome.producer.bootstrap.servers
          bulk.load.enabled=true | bulk.load.staging.dir
          bulk.load.enabled=true;bulk.load.staging.dir=staging | bulk.load.staging.dir
          bulk.load.enabled=true;bulk.load.staging.dir=/s;write.mode=increment | bulk.load.enabled
          bulk.load.enabled=true;bulk.load.staging.dir=/s;write.mode=delete-then-put | bulk.load.enabled
          bulk.load.enabled=true;bulk.load.staging.dir=/s;replay.guard=always | bulk.load.enabled
          bulk.load.enabled=true;bulk.load.staging.dir=/s;autoflush=true | bulk.load.enabled
          bulk.load.enabled=true;bulk.load.staging.dir=/s;topic.override.a.check.column=d:a | bulk.load.enabled
          auto.create.regions=0                                      | auto.create.regions
          auto.create.family.VERSION=3                               | auto.create.family.VERSION
          auto.create.family.TTL=7 days                              | auto.create.family.TTL
          auto.create.family.COMPRESSION=zip                         | auto.create.family.COMPRESSION
          hbase.client.write.buffer=2MB                              | hbase.client.write.buffer
          topic.override.a.b.write.mode=smash                        | topic.override.a.b.write.mode
          topics=a,b;table.name.format=t;topic.override.a.mapping.columns=x :key | mapping.name
          topic.override.a.autoflush=true                            | topic.override.a.autoflush
          topics=orders;topic.override.order.write.mode=append       | topic.override.order.write.mode
          """)
  void faultIsReportedOnItsKey(String settings, String key) {
    assertThatThrownBy(() -> config(settings))
        .isInstanceOfSatisfying(InvalidSetting.class, e -> assertThat(e.key()).isEqualTo(key));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          write.mode=delete-then-put                                 | false
          write.mode= APPEND                                         | true
          write.mode=increment;replay.guard=never                    | false
          write.mode.expression=op                                   | true
          check.column=d:a                                           | true
          mapping.columns=at :timestamp;timestamp.duplicates=advance | true
          topic.override.other.write.mode=increment                  | true
          replay.guard=always                                        | true
          """)
  void guardIsOnWhereAReplayCouldChangeTheTable(String settings, boolean guarded) {
    TopicConfigs topics = config(settings).topics();
    assertThat(topics.isGuarded(topics.of("t"))).isEqualTo(guarded);
  }

  @Test
  void defaultsAreTheDocumentedOnes() {
    Map<String, Object> defaults =
        new TreeMap<>(
            Maps.filterKeys(
                SinkKeys.all().defaultValues(),
                key -> !MappingSettings.keys().contains(key) && !key.startsWith("hbase.")));
    defaults.values().removeIf(Objects::isNull);
    assertThat(defaults)
        .hasToString(
            "{auto.create.column.families=true, auto.create.split.keys=[], auto.create.tables=true,"
                + " autoflush=false, behavior.on.dropped.column=delete,"
                + " behavior.on.keyless.table=fail, behavior.on.loop=fail,"
                + " behavior.on.null.fields=delete, behavior.on.null.values=delete-row,"
                + " bulk.load.enabled=false, bulk.load.min.lag.records=100000,"
                + " bulk.load.spill.bytes=2147483648, check.on.failure=skip, check.operator==,"
                + " delete.versions=all, durability=use-default, input.format=plain,"
                + " input.tables=[], input.tables.merge=false, linger.ms=50, nested.fields=json,"
                + " on.truncate=fail, replay.guard=auto, replay.guard.family=_guard,"
                + " retry.timeout.ms=-1, table.name.format=${topic},"
                + " timestamp.duplicates=overwrite,"
                + " unavailable.value.placeholder=__debezium_unavailable_value, write.mode=put}");
    assertThat(config("name=orders").topics().of("t").guardId()).isEqualTo("orders");
    assertThat(config("tasks.max=9").topics().of("t").creation().regions()).isEqualTo(9);
  }

  private static SinkConfig config(String settings) {
    Map<String, String> given = new HashMap<>(Map.of("hbase.zookeeper.quorum", "localhost"));
    given.putAll(Splitter.on(';').withKeyValueSeparator(Splitter.on('=').limit(2)).split(settings));
    return new SinkConfig(given);
  }
}
