package io.hbaseconnect.common.sort;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Function;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * A stable merge sort through temporary files, which the system removes when they are closed or the
 * process dies. It can be read several times, and added to in between.
 */
public final class ExternalSorter<T> implements AutoCloseable {
  private static final int BUFFER_BYTES = 32 << 10;

  private final EncoderFactory encoders = new EncoderFactory().configureBufferSize(BUFFER_BYTES);
  private final Comparator<T> order;
  private final Serializer<T> serializer;
  private final int fanIn;
  private final Function<IOException, RuntimeException> failure;

  /** Runs that have been merged n times share file n, so each file is older than the one before. */
  private final List<SpillFile> files = new ArrayList<>();

  private long diskBytes;

  /**
   * An item's bytes, which can leave out what it shares with the item before it in its run. They
   * never outlast the process, so they need no version.
   */
  public interface Serializer<T> {
    void write(T item, @Nullable T before, Encoder out) throws IOException;

    T read(@Nullable T before, Decoder in) throws IOException;
  }

  private record SpillFile(FileChannel channel, List<Run> runs) {}

  private record Run(FileChannel channel, long start, long items) {}

  /** So many runs as the fan-in are merged into one, which bounds the heap that reading takes. */
  public ExternalSorter(
      Comparator<T> order,
      Serializer<T> serializer,
      int fanIn,
      Function<IOException, RuntimeException> failure) {
    this.order = order;
    this.serializer = serializer;
    this.fanIn = fanIn;
    this.failure = failure;
  }

  /** Sorts the list, and moves its items to the disk as one run. */
  public void spill(List<T> items) {
    items.sort(order);
    try {
      write(items.iterator(), 0);
    } catch (IOException e) {
      throw failure.apply(e);
    }
    items.clear();
  }

  public long diskBytes() {
    return diskBytes;
  }

  /** All that has been spilled. The iterator is good until the next spill. */
  public Iterator<T> sorted() {
    return new Merge(Lists.reverse(files).stream().flatMap(file -> file.runs.stream()).toList());
  }

  @Override
  public void close() {
    try {
      for (SpillFile file : files) {
        file.channel.close();
      }
    } catch (IOException e) {
      throw failure.apply(e);
    }
  }

  private void write(Iterator<T> items, int level) throws IOException {
    if (level == files.size()) {
      Path path = Files.createTempFile("hbase-connect-", ".spill");
      files.add(
          new SpillFile(FileChannel.open(path, READ, WRITE, DELETE_ON_CLOSE), new ArrayList<>()));
    }
    SpillFile file = files.get(level);
    long start = file.channel.position();
    Encoder out = encoders.binaryEncoder(Channels.newOutputStream(file.channel), null);
    long count = 0;
    for (T before = null; items.hasNext(); count++) {
      T item = items.next();
      serializer.write(item, before, out);
      before = item;
    }
    out.flush();
    file.runs.add(new Run(file.channel, start, count));
    diskBytes += file.channel.position() - start;
    if (file.runs.size() == fanIn) {
      write(new Merge(file.runs), level + 1);
      diskBytes -= file.channel.position();
      file.channel.truncate(0);
      file.runs.clear();
    }
  }

  /** Of equal items, the one of the older run comes first. */
  private final class Merge extends AbstractIterator<T> {
    private final PriorityQueue<Head<T>> others = new PriorityQueue<>(this::compare);

    /**
     * A row's items follow each other in one run, which stays out of the queue while it leads. With
     * ten cells a row, that more than halves the time of a merge.
     */
    private @Nullable Head<T> leader;

    Merge(List<Run> runs) {
      DecoderFactory decoders = new DecoderFactory().configureDecoderBufferSize(BUFFER_BYTES);
      for (int i = 0; i < runs.size(); i++) {
        Head<T> first =
            read(null, i, decoders.binaryDecoder(open(runs.get(i)), null), runs.get(i).items);
        if (first != null) {
          others.add(first);
        }
      }
    }

    @Override
    protected @Nullable T computeNext() {
      if (leader != null && !others.isEmpty() && compare(leader, others.peek()) > 0) {
        others.add(leader);
        leader = null;
      }
      Head<T> least = leader != null ? leader : others.poll();
      if (least == null) {
        return endOfData();
      }
      leader = read(least.item, least.run, least.in, least.left);
      return least.item;
    }

    private int compare(Head<T> a, Head<T> b) {
      int byItem = order.compare(a.item, b.item);
      return byItem != 0 ? byItem : Integer.compare(a.run, b.run);
    }

    private @Nullable Head<T> read(@Nullable T before, int run, Decoder in, long left) {
      try {
        return left > 0 ? new Head<>(serializer.read(before, in), run, in, left - 1) : null;
      } catch (IOException e) {
        throw failure.apply(e);
      }
    }
  }

  private record Head<T>(T item, int run, Decoder in, long left) {}

  /** Each run has a position of its own in its file. */
  private static InputStream open(Run run) {
    return new InputStream() {
      private long position = run.start;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        int read = run.channel.read(ByteBuffer.wrap(into, offset, length), position);
        position += Math.max(0, read);
        return read;
      }
    };
  }
}
