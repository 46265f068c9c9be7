package io.hbaseconnect.source.feed.log.peer;

import io.hbaseconnect.source.feed.log.RefusedCallerException;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;

/** HBase's framing: a length of four bytes, and so many more. */
final class Frames {
  private Frames() {}

  static int length(DataInputStream in, int limit) throws IOException {
    int length = in.readInt();
    if (length < 0 || length > limit) {
      throw new RefusedCallerException("sends a frame of more than " + limit + " bytes");
    }
    return length;
  }

  /** Memory is taken as the bytes come, not as they are announced. */
  static byte[] read(DataInputStream in, int limit) throws IOException {
    return body(in, length(in, limit));
  }

  static byte[] body(DataInputStream in, int length) throws IOException {
    byte[] frame = in.readNBytes(length);
    if (frame.length < length) {
      throw new EOFException();
    }
    return frame;
  }

  static void write(DataOutputStream out, byte[] frame) throws IOException {
    out.writeInt(frame.length);
    out.write(frame);
    out.flush();
  }
}
