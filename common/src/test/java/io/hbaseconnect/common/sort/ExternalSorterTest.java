package io.hbaseconnect.common.sort;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.Encoder;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExternalSorterTest {
  private static final Comparator<Integer> BY_TENS = Comparator.comparingInt(number -> number / 10);

  @ParameterizedTest
  @ValueSource(ints = {2, 3, Integer.MAX_VALUE})
  void equalItemsKeepTheirOrderThroughMerges(int fanIn) {
    Random random = new Random(fanIn);
    List<Integer> expected = new ArrayList<>();
    try (ExternalSorter<Integer> sorter = sorter(fanIn)) {
      assertThat(sorter.sorted()).isExhausted();
      for (int run = 0; run < 30; run++) {
        List<Integer> items = new ArrayList<>(random.ints(run % 7, 0, 60).boxed().toList());
        expected.addAll(items);
        expected.sort(BY_TENS);
        sorter.spill(items);

        assertThat(items).isEmpty();
        assertThat(sorter.sorted()).toIterable().containsExactlyElementsOf(expected);
        // Avro writes a number between -64 and 63 as one byte.
        assertThat(sorter.diskBytes()).isEqualTo(expected.size());
      }
    }
  }

  @Test
  void filesAreGoneAfterwards() throws IOException {
    List<Path> before = spillFiles();
    ExternalSorter<Integer> sorter = sorter(2);
    try (sorter) {
      for (int run = 0; run < 3; run++) {
        sorter.spill(new ArrayList<>(List.of(run)));
      }
    }

    assertThat(spillFiles()).isSubsetOf(before);
    assertThatThrownBy(sorter::sorted)
        .isInstanceOf(UncheckedIOException.class)
        .hasCauseInstanceOf(ClosedChannelException.class);
  }

  private static List<Path> spillFiles() throws IOException {
    try (Stream<Path> files = Files.list(Path.of(System.getProperty("java.io.tmpdir")))) {
      return files.filter(file -> file.toString().endsWith(".spill")).toList();
    }
  }

  private static ExternalSorter<Integer> sorter(int fanIn) {
    return new ExternalSorter<>(BY_TENS, new Differences(), fanIn, UncheckedIOException::new);
  }

  private static final class Differences implements ExternalSorter.Serializer<Integer> {
    @Override
    public void write(Integer item, @Nullable Integer before, Encoder out) throws IOException {
      out.writeInt(before == null ? item : item - before);
    }

    @Override
    public Integer read(@Nullable Integer before, Decoder in) throws IOException {
      return (before == null ? 0 : before) + in.readInt();
    }
  }
}
