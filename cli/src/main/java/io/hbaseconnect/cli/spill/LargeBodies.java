package io.hbaseconnect.cli.spill;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** A temporary file of bodies. A merge holds a fact of each run, so large ones stay out of it. */
final class LargeBodies {
  private @Nullable FileChannel file;

  /** Returns a few bytes that stand for the body. */
  byte[] put(byte[] body) throws IOException {
    if (file == null) {
      file =
          FileChannel.open(
              Files.createTempFile("hbase-connect-", ".spill"), READ, WRITE, DELETE_ON_CLOSE);
    }
    long start = file.size();
    Channels.newOutputStream(file.position(start)).write(body);
    return new BodyWriter().number(start).number(body.length).done();
  }

  byte[] get(byte[] reference) throws IOException {
    BodyReader in = new BodyReader(reference);
    FileChannel atStart = requireNonNull(file).position(in.number());
    ByteBuffer body = ByteBuffer.allocate((int) in.number());
    IOUtils.readFully(atStart, body);
    return body.array();
  }

  void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }
}
