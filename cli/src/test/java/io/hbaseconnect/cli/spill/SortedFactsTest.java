package io.hbaseconnect.cli.spill;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SortedFactsTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 1000, 1 << 20})
  void factsComeBackByKeyAndInTheirOrder(int runBytes) {
    Random random = new Random(runBytes);
    NavigableMap<byte[], List<Integer>> expected = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    try (SortedFacts facts = new SortedFacts(runBytes)) {
      for (int added = 0; added < 900; ) {
        for (int i = 0; i < 300; i++, added++) {
          byte[] key = new byte[random.nextInt(2)];
          random.nextBytes(key);
          facts.add(
              new Fact(key, Arrays.copyOf(Bytes.toBytes(added), added % 50 == 0 ? 40_000 : 4)));
          expected.computeIfAbsent(key, unused -> new ArrayList<>()).add(added);
        }
        FactCursor cursor = facts.read();
        expected.forEach(
            (key, numbers) -> {
              List<Integer> found = new ArrayList<>();
              cursor.take(key, body -> found.add(Bytes.toInt(body)));
              assertThat(found).isEqualTo(numbers);
            });
        assertThat(cursor.rest()).isExhausted();
      }
    }
  }
}
