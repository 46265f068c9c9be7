package io.hbaseconnect.source.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import com.google.common.hash.Hashing;
import io.hbaseconnect.source.Examples;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RouteTest {
  private static final String KAFKAS = "org.apache.kafka.connect.transforms.";
  private static final String[] MASK = {
    "transforms=mask",
    "transforms.mask.type=" + KAFKAS + "MaskField$Value",
    "transforms.mask.fields=v",
    "transforms.mask.predicate=p",
    "predicates.p.type=Tombstone",
    "value.converter=io.confluent.connect.avro.AvroConverter"
  };

  /** The state holds these, so they never change. */
  @Test
  void digestsKeepTheirText() {
    assertThat(route())
        .isEqualTo(
            new Route(
                Optional.of("t"),
                digest("t"),
                digest(
                    "{fields=v, type=" + KAFKAS + "MaskField$Value} if {type=Tombstone}\n\nAvro\n"),
                digest(""),
                ""));
  }

  @Test
  void addressesPasswordsAndAliasesChangeNothing() {
    assertThat(
            route(
                "value.converter.schema.registry.url=http://other",
                "value.converter.basic.auth.user.info=a:b",
                "transforms.mask.hbase.zookeeper.quorum=zk",
                "transforms.mask.password=x",
                "transforms.mask.predicate=q",
                "predicates.q.type=Tombstone",
                "value.converter=Avro"))
        .isEqualTo(route());
  }

  @Test
  void transformsPredicatesAndConverterClassesReshapeRecordsOnTheSameTopic() {
    for (String change :
        List.of(
            "transforms.mask.fields=w",
            "transforms.mask.negate=true",
            "predicates.p.type=Other",
            "value.converter=JsonConverter",
            "header.converter=StringConverter")) {
      assertThat(route(change).shaping()).as(change).isNotEqualTo(route().shaping());
      assertThat(route(change).routing()).isEqualTo(route().routing());
    }
  }

  @Test
  void bothJsonConvertersAreOneWhereTheyWriteTheSameBytes() {
    Route ours = route("value.converter=ExactJsonConverter");

    assertThat(
            route(
                "value.converter=JsonConverter",
                "value.converter.schemas.enable=false",
                "value.converter.decimal.format=numeric"))
        .isEqualTo(ours);
    assertThat(route("value.converter=JsonConverter")).isNotEqualTo(ours);
  }

  @Test
  void routerHidesTheTopic() {
    Route routed = route("transforms.mask.type=" + KAFKAS + "RegexRouter");

    assertThat(routed.topic()).isEmpty();
    assertThat(routed.routing()).isNotEqualTo(route().routing());
  }

  private static Route route(String... changes) {
    return Examples.config(ObjectArrays.concat(MASK, changes, String.class)).route();
  }

  private static String digest(String text) {
    return Hashing.murmur3_32_fixed().hashString(text, UTF_8).toString();
  }
}
