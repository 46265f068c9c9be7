package io.hbaseconnect.source.feed.log.peer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Closer;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import io.hbaseconnect.source.config.LogSettings;
import io.hbaseconnect.source.feed.log.Calls;
import io.hbaseconnect.source.feed.log.LogEdit;
import io.hbaseconnect.source.feed.log.LogRows;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.kafka.connect.errors.ConnectException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class EditListenerTest {
  private static final byte[] PREAMBLE = {'H', 'B', 'a', 's', 0, 80};
  private static final KeyValue CELL = Calls.cell("a", "d", 1, KeyValue.Type.Put);

  private final List<LogEdit> received = new CopyOnWriteArrayList<>();
  private final EditListener listener =
      new EditListener(
          new LogSettings(
              "p",
              Optional.of("localhost"),
              List.of(0),
              Optional.empty(),
              new LogSettings.Limits(1000, 1)),
          Thread::new,
          edits -> {
            if (edits.values().stream().anyMatch(edit -> edit.oldest() == 13)) {
              throw new ConnectException("The queue is away.");
            }
            received.addAll(edits.values());
          });

  @BeforeEach
  void start() {
    listener.admit(new EditListener.Admission(null, new LogRows.Peer("p", "secret")));
    listener.start();
  }

  @AfterEach
  void stop() {
    listener.close();
  }

  @Test
  void callWithTheSecretIsTakenAndAcknowledged() throws IOException {
    assertThat(answer(PREAMBLE, frame(Calls.connectionHeader()), frame(Calls.call("secret", CELL))))
        .hasSize(8);
    assertThat(received).hasSize(1);
  }

  @Test
  void strangerIsRefused() throws IOException {
    assertThat(answer(PREAMBLE, frame(Calls.connectionHeader()), frame(Calls.call("guess", CELL))))
        .isEmpty();
    assertThat(received).isEmpty();
  }

  @Test
  void callThatTheQueueHasNotTakenIsNotAcknowledged() throws IOException {
    assertThat(
            answer(
                PREAMBLE,
                frame(Calls.connectionHeader()),
                frame(Calls.call("secret", Calls.cell("a", "d", 13, KeyValue.Type.Put)))))
        .isEmpty();
  }

  @Test
  void malformedOrOversizedFrameEndsTheConnectionAtOnce() throws IOException {
    byte[] header = frame(Calls.connectionHeader());

    assertThat(answer("GET / HTTP/1.1\r\n".getBytes(UTF_8))).isEmpty();
    assertThat(answer(PREAMBLE, Ints.toByteArray(1 << 20))).isEmpty();
    assertThat(answer(PREAMBLE, header, Ints.toByteArray(Integer.MAX_VALUE))).isEmpty();
    assertThat(answer(PREAMBLE, header, Ints.toByteArray(-5))).isEmpty();
    assertThat(answer(PREAMBLE, header, Ints.toByteArray(400 << 20), new byte[] {-1, -1, -1, 127}))
        .isEmpty();
    assertThat(answer(PREAMBLE, header, frame(Calls.call("secret", CELL)))).hasSize(8);
  }

  @Test
  void connectionsBeyondTheLimitAreClosed() throws IOException {
    try (Closer silent = Closer.create()) {
      for (int i = 0; i < 512; i++) {
        silent.register(connect());
      }
      assertThat(answer()).isEmpty();
    }
  }

  @Test
  void onlyTheServersPrincipalMatches() {
    assertThat(List.of("hbase/a.example@R", "hbase/a@OTHER", "hbase@R", "hive/a@R", "hbase/a@X@R"))
        .filteredOn(caller -> KerberosHandshake.matches("hbase/_HOST@R", caller))
        .containsExactly("hbase/a.example@R");
  }

  /**
   * What comes back until the listener has answered or hung up. It must not wait for its deadline.
   */
  private byte[] answer(byte[]... parts) throws IOException {
    try (Socket socket = connect()) {
      socket.getOutputStream().write(Bytes.concat(parts));
      return socket.getInputStream().readNBytes(8);
    }
  }

  private Socket connect() throws IOException {
    Socket socket = new Socket("localhost", listener.name().getPort());
    socket.setSoTimeout(5000);
    return socket;
  }

  private static byte[] frame(byte[] body) {
    return Bytes.concat(Ints.toByteArray(body.length), body);
  }
}
