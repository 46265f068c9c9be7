package io.hbaseconnect.common.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransformsTest {
  @ParameterizedTest
  @CsvSource({
    "org.apache.kafka.connect.transforms.InsertHeader, true",
    "io.hbaseconnect.source.lookup.HBaseLookup, true",
    "org.apache.kafka.connect.transforms.RegexRouter, false",
    "com.example.Own, false"
  })
  void topicIsKnownOnlyBehindTransformsThatLeaveItAlone(String type, boolean known) {
    assertThat(
            Transforms.keepTopics(
                Map.of(
                    "transforms", "a, b",
                    "transforms.a.type", "org.apache.kafka.connect.transforms.Cast$Value",
                    "transforms.b.type", type)))
        .isEqualTo(known);
  }
}
