package io.hbaseconnect.cli.compare;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

class ExamplesTest {
  private static final String FACES = "\uD83D\uDE00".repeat(2000);
  private static final Example LONG =
      Example.of(
          Verdict.DIFFERENT,
          TableName.valueOf("t"),
          "k",
          Map.of("v", FACES + "-a" + FACES),
          Map.of("v", FACES + "-b"));

  @Test
  void longValueIsCutAroundItsFirstDifferenceBetweenCharacters() {
    Example.FieldDifference field = LONG.fields().get(0);
    assertThat(field.inTable()).isEqualTo("..." + FACES.substring(0, 20) + "-b");
    assertThat(field.inTopic())
        .isEqualTo("..." + FACES.substring(0, 20) + "-a" + FACES.substring(0, 978) + "...");
  }

  @Test
  void examplesEndWhenTheyTakeMegabytes() {
    Examples examples = new Examples(10_000);
    for (int i = 0; i < 10_000; i++) {
      examples.offer(Bytes.toBytes(i), Verdict.DIFFERENT, () -> LONG);
    }
    assertThat(examples.all()).hasSizeBetween(500, 2500);
  }
}
