package io.hbaseconnect.source.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.source.feed.resend.ResendRequest;
import io.hbaseconnect.source.offset.RowKey;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class StateFormatTest {
  private static final StateKey ROW = StateKey.of(new byte[] {'a', 0}, null);
  private static final StateKey CELL = StateKey.of(new byte[] {'a', 0}, Column.of("d", "q"));

  /** Version 1 of each kind of value. What is stored outlives releases, so these never change. */
  private static final String ENTRIES =
      "01"
          + "00"
          + "06"
          + "610001"
          + "0000000000000104"
          + "d804"
          + "0a"
          + "06"
          + "0a"
          + "0000640071"
          + "0000000000000001"
          + "01"
          + "03"
          + "14f8d8fc";

  private static final String REGISTRATION =
      "01" + "0000000000000009" + "00000003" + "610001" + "6d" + "edfd4d8f";
  private static final String POSITION =
      "01" + "0000000000000001" + "0000000000000002" + "0000000000000003" + "610001" + "1355f009";

  @Test
  void entriesOfVersionOneAreRead() {
    assertThat(StateFormat.read(Bytes.fromHex(ENTRIES)))
        .containsExactly(new StateEntry(ROW, 0x104, -1, 300, 5, 0), StateEntry.pending(CELL, 3));
  }

  @Test
  void entriesKeepTheirBytes() {
    String bytes =
        "02"
            + "0006610001"
            + "0000000000000104"
            + "d804"
            + "0e"
            + "0a"
            + "060a0000640071"
            + "0000000000000000"
            + "05"
            + "03"
            + "caca25e0";
    List<StateEntry> entries =
        List.of(new StateEntry(ROW, 0x104, 7, 300, 5, 0), new StateEntry(CELL, 0, -1, -1, 3, 2));
    assertThat(Bytes.toHex(StateFormat.write(entries))).isEqualTo(bytes);
    assertThat(StateFormat.read(Bytes.fromHex(bytes))).isEqualTo(entries);
  }

  @Test
  void topicNoteKeepsItsBytes() {
    String bytes =
        "02"
            + "0000000172"
            + "0000000173"
            + "000000016b"
            + "0000000000000001"
            + "0000000000000002"
            + "0000000000000003"
            + "0000000000000004"
            + "00000003610001"
            + "01"
            + "0000000174"
            + "00000001"
            + "00000005"
            + "0000000000000006"
            + "ccba2202";
    TopicNote note = TopicNote.read(Bytes.fromHex(bytes));
    assertThat(
            List.of(
                note.routing,
                note.shaping,
                note.keyConverter,
                note.staleBefore,
                note.heededRecreation,
                note.owed,
                note.sample,
                note.guessed,
                note.ends))
        .isEqualTo(
            List.of(
                "r",
                "s",
                "k",
                1L,
                2L,
                3L,
                new TopicNote.KeySample(ROW, 4),
                true,
                Map.of(new TopicPartition("t", 5), 6L)));
    assertThat(Bytes.toHex(note.write())).isEqualTo(bytes);
  }

  @Test
  void registrationAndPositionKeepTheirBytes() {
    Registration registration =
        new Registration(7, 9, new StateRange(ROW, StateKey.of(RowKey.parse("m"))));
    SweepPosition position = new SweepPosition(1, 2, 3, ROW);
    assertThat(Bytes.toHex(StateFormat.write(registration))).isEqualTo(REGISTRATION);
    assertThat(StateFormat.readRegistration(7, Bytes.fromHex(REGISTRATION)))
        .isEqualTo(registration);
    assertThat(Bytes.toHex(StateFormat.write(position))).isEqualTo(POSITION);
    assertThat(StateFormat.readPosition(Bytes.fromHex(POSITION))).isEqualTo(position);
  }

  @Test
  void requestAndReportKeepTheirBytes() {
    StateRange range = new StateRange(ROW, null);
    String request =
        "01" + "00000001" + "00000003610001" + "00000003610001" + "00000000" + "63aaa28a";
    String served = "01" + "00000003610001" + "00000000" + "d6ab21a7";
    String report =
        "01"
            + "00000003610001"
            + "00000000"
            + "0000000000000009"
            + "00000004726f7773"
            + "0000000000000002"
            + "ced2f9a1";
    assertThat(Bytes.toHex(new ResendRequest(List.of(ROW), List.of(range)).write()))
        .isEqualTo(request);
    assertThat(ResendRequest.read(Bytes.fromHex(request)))
        .isEqualTo(new ResendRequest(List.of(ROW), List.of(range)));
    assertThat(Bytes.toHex(StateFormat.write(range))).isEqualTo(served);
    assertThat(StateFormat.readRange(Bytes.fromHex(served))).isEqualTo(range);
    assertThat(Bytes.toHex(StateFormat.write(new TaskReport(range, 9, Map.of("rows", 2L)))))
        .isEqualTo(report);
    assertThat(StateFormat.readReport(Bytes.fromHex(report)))
        .isEqualTo(new TaskReport(range, 9, Map.of("rows", 2L)));
  }

  @Test
  void rowKeysKeepTheirBytes() {
    assertThat(Bytes.toStringBinary(new StateRows("c", "n:t").row(0x41, StateRows.Kind.PACK, CELL)))
        .isEqualTo(
            "c\\x00n:t\\x00\\x00\\x00\\x00\\x00\\x00\\x00\\x00Apa\\x00\\x01\\x00\\x00d\\x00q");
  }

  @Test
  void anyChangedOrMissingByteIsNoticed() {
    byte[] whole = Bytes.fromHex(ENTRIES);
    for (int at = 0; at < whole.length; at++) {
      byte[] changed = whole.clone();
      changed[at] ^= 1;
      byte[] cut = Arrays.copyOf(whole, at);
      assertThatThrownBy(() -> StateFormat.read(changed)).isInstanceOf(DamagedState.class);
      assertThatThrownBy(() -> StateFormat.read(cut)).isInstanceOf(DamagedState.class);
    }
  }

  @Test
  void packedRowTakesLessThanItsKeyAndSixteenBytes() {
    List<StateEntry> entries =
        IntStream.range(0, 512)
            .mapToObj(
                i ->
                    new StateEntry(
                        StateKey.of(RowKey.parse("%08x".formatted(i * 8_000_000L))),
                        -i,
                        3,
                        50_000_000 + i,
                        1_800_000_000_000L,
                        0))
            .toList();
    assertThat(StateFormat.write(entries).length).isLessThan(512 * (8 + 16));
  }

  @Property(tries = 500, seed = "1")
  void keysSortAsAScanAndGiveTheirParts(@ForAll long seed) {
    Random random = new Random(seed);
    Cell a = cell(random);
    Cell b = cell(random);
    StateKey key = StateKey.of(CellUtil.cloneRow(a), Column.of(a));
    assertThat(Integer.signum(key.compareTo(StateKey.of(CellUtil.cloneRow(b), Column.of(b)))))
        .isEqualTo(Integer.signum(CellComparator.getInstance().compare(a, b)));
    assertThat(key.row().bytes()).isEqualTo(CellUtil.cloneRow(a));
    assertThat(key.column()).isEqualTo(Column.of(a));
    assertThat(StateKey.of(key.row()).column()).isNull();
  }

  private static Cell cell(Random random) {
    return new KeyValue(
        few(random, 1),
        Bytes.toBytes(random.nextBoolean() ? "d" : "dd"),
        few(random, 0),
        1,
        new byte[0]);
  }

  private static byte[] few(Random random, int least) {
    byte[] bytes = new byte[least + random.nextInt(3)];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) (random.nextInt(3) - 1);
    }
    return bytes;
  }
}
