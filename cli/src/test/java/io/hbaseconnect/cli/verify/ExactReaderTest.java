package io.hbaseconnect.cli.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.cli.command.WorkerConfig;
import io.hbaseconnect.cli.worker.RecordConverters;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

class ExactReaderTest {
  private static final String JSON = "org.apache.kafka.connect.json.JsonConverter";

  private final ExactReader reader =
      new ExactReader(
          RecordConverters.load(
                  WorkerConfig.NONE,
                  Map.of(
                      "key.converter", JSON,
                      "value.converter", JSON,
                      "value.converter.schemas.enable", "false"))
              .value());

  @Test
  void numberThatTheConverterChangesIsFoundWhereverItStands() {
    for (String number :
        List.of(
            "9.000000000000001",
            "-1234567890123456.11",
            "12345678901234567890",
            "9007199254740993e0",
            "1.5e999",
            "-1E-999")) {
      for (String form : List.of("%s", "[%s]", "[0,%s]", "{\"n\":%s}", "{\"n\":\n\t%s}")) {
        assertThat(rounds(form.formatted(number))).as(form, number).isTrue();
      }
    }
  }

  @Test
  void numbersThatFitAreNoRounding() {
    assertThat(rounds("{\"n\":1234567890123456789,\"x\":1e100}")).isFalse();
  }

  @Test
  void digitsInAnIdentifierCostNoSecondReading() {
    assertThat(ExactReader.mayBeLong("{\"id\":\"550e8400-1e999-1234567890123456\"}")).isFalse();
  }

  private boolean rounds(String json) {
    byte[] bytes = json.getBytes(UTF_8);
    return reader.converterRounds(new ConsumerRecord<>("t", 0, 0, bytes, bytes), bytes);
  }
}
