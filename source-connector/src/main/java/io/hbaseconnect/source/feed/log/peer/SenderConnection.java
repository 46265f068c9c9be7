package io.hbaseconnect.source.feed.log.peer;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.collect.ListMultimap;
import com.google.common.io.ByteStreams;
import io.hbaseconnect.source.feed.log.LogEdit;
import io.hbaseconnect.source.feed.log.RefusedCallerException;
import io.hbaseconnect.source.feed.log.ReplicationCall;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import javax.security.sasl.Sasl;
import javax.security.sasl.SaslServer;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.security.AuthMethod;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * One caller of the listener, from its first byte to its last call. Each stage has a deadline, so
 * that none can linger.
 */
final class SenderConnection {
  /** The time that a caller has to prove who it is. */
  private static final Duration STRANGER_LIMIT = Duration.ofSeconds(10);

  /** A region server closes a connection sooner when it has nothing to send. */
  private static final Duration SENDER_LIMIT = Duration.ofMinutes(5);

  private static final byte TLS_HANDSHAKE = 22;

  private final Socket socket;
  private final EditListener.Admission admission;
  private final Limits limits;
  private final Consumer<ListMultimap<String, LogEdit>> receiver;
  private long deadline = System.nanoTime() + STRANGER_LIMIT.toNanos();
  private boolean known;

  /**
   * What all connections of a listener share.
   *
   * @param strangers the calls that are being read before their secret, which comes last
   */
  record Limits(Semaphore strangers, Semaphore wrappedBytes) {
    Limits() {
      this(new Semaphore(4), new Semaphore(UnwrappingStream.BUDGET_BYTES, true));
    }
  }

  SenderConnection(
      Socket socket,
      EditListener.Admission admission,
      Limits limits,
      Consumer<ListMultimap<String, LogEdit>> receiver) {
    this.socket = socket;
    this.admission = admission;
    this.limits = limits;
    this.receiver = receiver;
  }

  /** Ends only by an exception, which is an {@link EOFException} when the caller has hung up. */
  void serve() throws IOException, InterruptedException {
    socket.setTcpNoDelay(true);
    DataInputStream in =
        new DataInputStream(new BufferedInputStream(timed(socket.getInputStream())));
    DataOutputStream out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
    KerberosHandshake kerberos = admission.kerberos();
    byte[] preamble =
        Bytes.add(
            HConstants.RPC_HEADER,
            new byte[] {
              HConstants.RPC_CURRENT_VERSION,
              (kerberos == null ? AuthMethod.SIMPLE : AuthMethod.KERBEROS).code
            });
    byte[] given = new byte[preamble.length];
    in.readFully(given);
    if (given[0] == TLS_HANDSHAKE) {
      throw new RefusedCallerException("calls over TLS, which the tasks do not take");
    } else if (!Arrays.equals(preamble, given)) {
      throw new RefusedCallerException(
          "does not begin as HBase's calls do "
              + (kerberos == null ? "without" : "with")
              + " Kerberos");
    } else if (kerberos == null) {
      serveCalls(in, out, null);
      return;
    }
    SaslServer sasl = kerberos.accept(in, out);
    try (InputStream unwrapped = new UnwrappingStream(in, sasl, limits.wrappedBytes())) {
      known = true;
      boolean wraps = !"auth".equals(sasl.getNegotiatedProperty(Sasl.QOP));
      serveCalls(wraps ? new DataInputStream(unwrapped) : in, out, wraps ? sasl : null);
    } finally {
      sasl.dispose();
    }
  }

  private void serveCalls(DataInputStream in, DataOutputStream out, @Nullable SaslServer wrapper)
      throws IOException, InterruptedException {
    ReplicationCall.checkConnection(Frames.read(in, ReplicationCall.MAX_HEADER_BYTES));
    while (true) {
      InputStream frame = ByteStreams.limit(in, Frames.length(in, ReplicationCall.MAX_BYTES));
      ReplicationCall call = known ? new ReplicationCall(frame) : admit(frame);
      deadline = System.nanoTime() + SENDER_LIMIT.toNanos();
      call.readEdits(receiver);
      byte[] answer = call.acknowledgement();
      if (wrapper == null) {
        out.write(answer);
        out.flush();
      } else {
        Frames.write(out, wrapper.wrap(answer, 0, answer.length));
      }
    }
  }

  private ReplicationCall admit(InputStream frame) throws IOException, InterruptedException {
    if (!limits.strangers.tryAcquire(deadline - System.nanoTime(), NANOSECONDS)) {
      throw new SocketTimeoutException();
    }
    try {
      ReplicationCall call = new ReplicationCall(frame);
      known = call.hasSecret(admission.secret());
      if (!known) {
        throw new RefusedCallerException("lacks the peer's secret");
      }
      return call;
    } finally {
      limits.strangers.release();
    }
  }

  private InputStream timed(InputStream raw) {
    return new FilterInputStream(raw) {
      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        long left = NANOSECONDS.toMillis(deadline - System.nanoTime());
        if (left <= 0) {
          throw new SocketTimeoutException();
        }
        socket.setSoTimeout((int) left);
        return raw.read(into, offset, length);
      }

      /** The socket's own would pass the deadline by. */
      @Override
      public long skip(long bytes) throws IOException {
        byte[] discarded = new byte[(int) Math.min(bytes, 1 << 16)];
        return Math.max(0, read(discarded, 0, discarded.length));
      }
    };
  }
}
