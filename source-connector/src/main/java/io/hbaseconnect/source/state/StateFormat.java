package io.hbaseconnect.source.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32C;
import org.apache.avro.io.BinaryData;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.kafka.connect.errors.ConnectException;

/** The values of the state table's cells: a version, a body and a CRC-32C of both. */
public final class StateFormat {
  private static final byte FIRST = 1;

  /** Entries have their partition and their failures, and each id has a {@link TopicNote}. */
  static final byte WITH_TOPIC = 2;

  /** The most bytes of an entry's numbers. */
  private static final int ENTRY_OVERHEAD = 48;

  private StateFormat() {}

  /** Each key is given by the length that it shares with the one before, and the rest. */
  static byte[] write(List<StateEntry> entries) {
    ByteBuffer body =
        ByteBuffer.allocate(
            entries.stream().mapToInt(entry -> entry.key().bytes().length + ENTRY_OVERHEAD).sum());
    byte[] before = {};
    long sequence = 0;
    for (StateEntry entry : entries) {
      byte[] key = entry.key().bytes();
      int mismatch = Arrays.mismatch(before, key);
      int shared = mismatch < 0 ? key.length : mismatch;
      putNumber(body, shared);
      putNumber(body, key.length - shared);
      body.put(key, shared, key.length - shared).putLong(entry.digest());
      putNumber(body, entry.isOwed() ? StateEntry.NO_OFFSET - entry.failures() : entry.offset());
      if (entry.offset() >= 0) {
        putNumber(body, entry.partition());
      }
      putNumber(body, entry.sequence() - sequence);
      before = key;
      sequence = entry.sequence();
    }
    return seal(WITH_TOPIC, body.flip());
  }

  static List<StateEntry> read(byte[] value) {
    ByteBuffer body = open(value);
    List<StateEntry> entries = new ArrayList<>();
    byte[] key = {};
    long sequence = 0;
    BinaryDecoder in =
        DecoderFactory.get().binaryDecoder(value, body.position(), body.remaining(), null);
    byte[] digest = new byte[Long.BYTES];
    try {
      while (!in.isEnd()) {
        int shared = in.readInt();
        key = Arrays.copyOf(key, shared + in.readInt());
        in.readFixed(key, shared, key.length - shared);
        in.readFixed(digest);
        long offset = in.readLong();
        int partition = offset >= 0 && value[0] != FIRST ? in.readInt() : -1;
        sequence += in.readLong();
        entries.add(
            new StateEntry(
                new StateKey(key),
                Bytes.toLong(digest),
                partition,
                Math.max(offset, StateEntry.NO_OFFSET),
                sequence,
                (int) Math.max(0, StateEntry.NO_OFFSET - offset)));
      }
    } catch (IOException e) {
      throw new DamagedState("has a cell that ends within an entry");
    }
    return entries;
  }

  static byte[] write(Registration registration) {
    StateRange range = registration.range();
    StateKey stop = range.stop();
    byte[] start = range.start().bytes();
    byte[] end = stop == null ? new byte[0] : stop.bytes();
    return seal(
        ByteBuffer.allocate(Long.BYTES + Integer.BYTES + start.length + end.length)
            .putLong(registration.created())
            .putInt(start.length)
            .put(start)
            .put(end)
            .flip());
  }

  static Registration readRegistration(long id, byte[] value) {
    ByteBuffer body = open(value);
    long created = body.getLong();
    StateKey start = key(body, body.getInt());
    return new Registration(
        id,
        created,
        new StateRange(start, body.hasRemaining() ? key(body, body.remaining()) : null));
  }

  static byte[] write(SweepPosition position) {
    StateKey next = position.next();
    byte[] key = next == null ? new byte[0] : next.bytes();
    return seal(
        ByteBuffer.allocate(3 * Long.BYTES + key.length)
            .putLong(position.lastStart())
            .putLong(position.lastEnd())
            .putLong(position.start())
            .put(key)
            .flip());
  }

  static SweepPosition readPosition(byte[] value) {
    ByteBuffer body = open(value);
    return new SweepPosition(
        body.getLong(),
        body.getLong(),
        body.getLong(),
        body.hasRemaining() ? key(body, body.remaining()) : null);
  }

  public static byte[] write(StateRange range) {
    ByteArrayDataOutput body = ByteStreams.newDataOutput();
    putRange(body, range);
    return seal(ByteBuffer.wrap(body.toByteArray()));
  }

  public static StateRange readRange(byte[] value) {
    return range(open(value));
  }

  static byte[] write(TaskReport report) {
    ByteArrayDataOutput body = ByteStreams.newDataOutput();
    putRange(body, report.split());
    body.writeLong(report.deliveredUpTo());
    new TreeMap<>(report.metrics())
        .forEach(
            (name, number) -> {
              putSized(body, name.getBytes(UTF_8));
              body.writeLong(number);
            });
    return seal(ByteBuffer.wrap(body.toByteArray()));
  }

  static TaskReport readReport(byte[] value) {
    ByteBuffer body = open(value);
    StateRange split = range(body);
    long deliveredUpTo = body.getLong();
    Map<String, Long> metrics = new TreeMap<>();
    while (body.hasRemaining()) {
      metrics.put(new String(bytes(body, body.getInt()), UTF_8), body.getLong());
    }
    return new TaskReport(split, deliveredUpTo, metrics);
  }

  public static void putRange(ByteArrayDataOutput body, StateRange range) {
    StateKey stop = range.stop();
    putSized(body, range.start().bytes());
    putSized(body, stop == null ? new byte[0] : stop.bytes());
  }

  public static StateRange range(ByteBuffer body) {
    StateKey start = key(body, body.getInt());
    int length = body.getInt();
    return new StateRange(start, length == 0 ? null : key(body, length));
  }

  public static void putSized(ByteArrayDataOutput body, byte[] bytes) {
    body.writeInt(bytes.length);
    body.write(bytes);
  }

  private static void putNumber(ByteBuffer body, long number) {
    byte[] varint = new byte[10];
    body.put(varint, 0, BinaryData.encodeLong(number, varint, 0));
  }

  public static StateKey key(ByteBuffer body, int length) {
    return new StateKey(bytes(body, length));
  }

  public static byte[] bytes(ByteBuffer body, int length) {
    byte[] bytes = new byte[length];
    body.get(bytes);
    return bytes;
  }

  /** For the kinds of value that no later version has changed. */
  public static byte[] seal(ByteBuffer body) {
    return seal(FIRST, body);
  }

  static byte[] seal(byte version, ByteBuffer body) {
    ByteBuffer value =
        ByteBuffer.allocate(1 + body.remaining() + Integer.BYTES).put(version).put(body);
    return value.putInt(checksum(value.array())).array();
  }

  public static ByteBuffer open(byte[] value) {
    int end = value.length - Integer.BYTES;
    if (end < 1 || ByteBuffer.wrap(value).getInt(end) != checksum(value)) {
      throw new DamagedState("has a cell that fails its checksum");
    } else if (value[0] != FIRST && value[0] != WITH_TOPIC) {
      throw new ConnectException(
          "The state table has a cell of format version "
              + value[0]
              + ", and this plugin reads versions 1 and 2. Upgrade the plugin.");
    }
    return ByteBuffer.wrap(value, 1, end - 1);
  }

  private static int checksum(byte[] value) {
    CRC32C crc = new CRC32C();
    crc.update(value, 0, value.length - Integer.BYTES);
    return (int) crc.getValue();
  }
}
