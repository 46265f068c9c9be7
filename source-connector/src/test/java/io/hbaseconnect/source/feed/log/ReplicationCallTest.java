package io.hbaseconnect.source.feed.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.management.ThreadMXBean;
import io.hbaseconnect.source.offset.RowKey;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RPCProtos.ConnectionHeader;
import org.junit.jupiter.api.Test;

class ReplicationCallTest {
  private static final KeyValue[] CELLS = {
    Calls.cell("a", "d", 99, KeyValue.Type.Put),
    Calls.cell("a", "d", 5, KeyValue.Type.Put),
    Calls.cell("region", "METAFAMILY", 100, KeyValue.Type.Put),
    Calls.cell("b", "d", 100, KeyValue.Type.DeleteFamily)
  };

  @Test
  void cellsBecomeOneEditForEachRow() throws IOException {
    assertThat(edits(Calls.call("s", CELLS)))
        .containsExactly(
            new LogEdit(RowKey.parse("a"), 100, 5, 99, false),
            new LogEdit(RowKey.parse("b"), 100, 100, 100, true));
  }

  @Test
  void answerNamesItsCall() throws IOException {
    ReplicationCall call = new ReplicationCall(new ByteArrayInputStream(Calls.call("secret")));

    assertThat(call.acknowledgement()).asHexString().isEqualTo("0000000402080700");
    assertThat(call.hasSecret("secret")).isTrue();
    assertThat(call.hasSecret("secre")).isFalse();
  }

  @Test
  void largeCallIsHandedOnInPortions() throws IOException {
    KeyValue[] cells =
        IntStream.range(0, 10_000)
            .mapToObj(row -> Calls.cell("row" + row, "d", 1, KeyValue.Type.Put))
            .toArray(KeyValue[]::new);
    List<Integer> sizes = new ArrayList<>();

    new ReplicationCall(new ByteArrayInputStream(Calls.call("s", cells)))
        .readEdits(portion -> sizes.add(portion.size()));

    assertThat(sizes).allMatch(size -> size < 2000);
    assertThat(sizes.stream().mapToInt(size -> size).sum()).isEqualTo(10_000);
  }

  @Test
  void otherCodecIsRefusedByItsName() {
    byte[] header =
        ConnectionHeader.newBuilder()
            .setServiceName("AdminService")
            .setCellBlockCodecClass("java.lang.Runtime")
            .build()
            .toByteArray();

    assertThatThrownBy(() -> ReplicationCall.checkConnection(header))
        .isInstanceOf(RefusedCallerException.class)
        .hasMessageNotContaining("Runtime");
  }

  /**
   * A call with wrong bytes, huge lengths or an early end gives edits or an IOException, and takes
   * little memory.
   */
  @Property(tries = 5000, seed = "15")
  void damagedCallFailsCleanly(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    byte[] call = Calls.call("s", CELLS);
    for (int faults = 1 + random.nextInt(3); faults > 0; faults--) {
      int at = random.nextInt(call.length);
      switch (random.nextInt(4)) {
        case 0 -> call = Arrays.copyOf(call, at + 1);
        case 1 ->
            call =
                com.google.common.primitives.Bytes.concat(
                    Arrays.copyOf(call, at),
                    new byte[] {-1, -1, -1, -1, 7},
                    Arrays.copyOfRange(call, at, call.length));
        default -> call[at] = (byte) random.nextInt();
      }
    }
    byte[] damaged = call;
    ThreadMXBean thread = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    edits(Calls.call("s", CELLS));
    long before = thread.getCurrentThreadAllocatedBytes();

    Throwable failure = catchThrowable(() -> edits(damaged));

    assertThat(thread.getCurrentThreadAllocatedBytes() - before).isLessThan(16 << 20);
    if (failure != null) {
      assertThat(failure).isInstanceOf(IOException.class);
    }
  }

  private static List<LogEdit> edits(byte[] call) throws IOException {
    List<LogEdit> edits = new ArrayList<>();
    new ReplicationCall(new ByteArrayInputStream(call))
        .readEdits(portion -> edits.addAll(portion.get("t")));
    return edits;
  }
}
