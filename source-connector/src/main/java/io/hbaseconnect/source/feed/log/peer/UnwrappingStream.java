package io.hbaseconnect.source.feed.log.peer;

import io.hbaseconnect.source.feed.log.ReplicationCall;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.Semaphore;
import javax.security.sasl.SaslServer;

/**
 * The bytes within frames that SASL has signed or encrypted. A frame must be held whole, so all
 * connections share a budget.
 */
final class UnwrappingStream extends InputStream {
  /** A larger frame takes it all. */
  static final int BUDGET_BYTES = 16 << 20;

  private final DataInputStream in;
  private final SaslServer sasl;
  private final Semaphore budget;
  private InputStream frame = InputStream.nullInputStream();
  private int held;

  UnwrappingStream(DataInputStream in, SaslServer sasl, Semaphore budget) {
    this.in = in;
    this.sasl = sasl;
    this.budget = budget;
  }

  @Override
  public int read() throws IOException {
    return current().read();
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    return current().read(into, offset, length);
  }

  /** Lets the frame at hand go. */
  @Override
  public void close() {
    frame = InputStream.nullInputStream();
    budget.release(held);
    held = 0;
  }

  private InputStream current() throws IOException {
    while (frame.available() == 0) {
      close();
      int length = Frames.length(in, ReplicationCall.MAX_BYTES);
      held = Math.min(length, BUDGET_BYTES);
      budget.acquireUninterruptibly(held);
      frame = new ByteArrayInputStream(sasl.unwrap(Frames.body(in, length), 0, length));
    }
    return frame;
  }
}
