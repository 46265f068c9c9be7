package io.hbaseconnect.source.feed.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import io.hbaseconnect.source.offset.RowKey;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.ReplicateWALEntryRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.ReplicateWALEntryResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.WALEntry;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RPCProtos.ConnectionHeader;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RPCProtos.RequestHeader;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RPCProtos.ResponseHeader;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hbase.thirdparty.com.google.protobuf.ByteString;
import org.apache.hbase.thirdparty.com.google.protobuf.CodedInputStream;
import org.apache.hbase.thirdparty.com.google.protobuf.WireFormat;
import org.jspecify.annotations.Nullable;

/**
 * Reads the one call that a replication peer gets, {@code ReplicateWALEntry}. Cells pass as a
 * stream, and only their rows and times are kept, so memory does not grow with a call. No length is
 * trusted before it is checked, and no class is loaded by its name.
 */
public final class ReplicationCall {
  /** A region server takes no larger write than half of this, so it logs none. */
  public static final int MAX_BYTES = 512 << 20;

  /** The most bytes of a connection's or a call's header. */
  public static final int MAX_HEADER_BYTES = 16 << 10;

  public static final String CODEC = "org.apache.hadoop.hbase.codec.KeyValueCodecWithTags";

  private static final int MAX_ENTRY_BYTES = 1 << 20;
  private static final int MAX_ENTRIES = 200_000;
  private static final int MAX_TABLES = 10_000;
  private static final int MAX_NAME_BYTES = 512;

  /** The edits are handed on in portions of about this size. */
  private static final int PORTION_BYTES = 64 << 10;

  private static final int EDIT_BYTES = 32;

  /** The family of HBase's own markers, as for a bulk load. Their row is no key of the table. */
  private static final byte[] META_FAMILY = Bytes.toBytes("METAFAMILY");

  private final CodedInputStream in;
  private final List<Entry> entries = new ArrayList<>();
  private final Map<ByteString, String> tables = new HashMap<>();
  private final ListMultimap<String, LogEdit> portion =
      MultimapBuilder.linkedHashKeys().arrayListValues().build();
  private final int id;
  private int portionBytes;
  private byte[] secret = {};

  private record Entry(String table, long written, int cells) {}

  /** Reads a call up to its cells. The stream ends where the call does. */
  public ReplicationCall(InputStream call) throws IOException {
    in = CodedInputStream.newInstance(call);
    RequestHeader header = RequestHeader.parseFrom(sized(MAX_HEADER_BYTES));
    require(header.getMethodName().equals("ReplicateWALEntry"), "calls another method");
    id = header.getCallId();
    int outer = in.pushLimit(in.readRawVarint32());
    while (in.getBytesUntilLimit() > 0) {
      readField();
    }
    in.popLimit(outer);
  }

  /** Refuses a connection whose calls could not be read. */
  public static void checkConnection(byte[] bytes) throws IOException {
    ConnectionHeader header = ConnectionHeader.parseFrom(bytes);
    require(header.getServiceName().equals("AdminService"), "asks for another service");
    require(
        header.getCellBlockCodecClass().equals(CODEC) && !header.hasCellBlockCompressorClass(),
        "encodes its cells in another way");
  }

  public boolean hasSecret(String expected) {
    return MessageDigest.isEqual(expected.getBytes(UTF_8), secret);
  }

  /** Reads the cells, and hands on their edits by table, in the log's order. */
  public void readEdits(Consumer<ListMultimap<String, LogEdit>> receiver) throws IOException {
    for (Entry entry : entries) {
      LogEdit edit = null;
      for (int i = 0; i < entry.cells; i++) {
        LogEdit cell = readCell(entry.written);
        if (cell == null) {
          continue;
        } else if (edit != null && !edit.row().equals(cell.row())) {
          add(entry.table, edit, receiver);
          edit = null;
        }
        edit = edit == null ? cell : edit.and(cell);
      }
      if (edit != null) {
        add(entry.table, edit, receiver);
      }
    }
    require(in.isAtEnd(), "sends more cells than it has announced");
    handOn(receiver);
  }

  /** The frame which tells the caller that it need not send these edits again. */
  public byte[] acknowledgement() throws IOException {
    ByteArrayOutputStream answer = new ByteArrayOutputStream();
    ResponseHeader.newBuilder().setCallId(id).build().writeDelimitedTo(answer);
    ReplicateWALEntryResponse.getDefaultInstance().writeDelimitedTo(answer);
    return Bytes.add(Bytes.toBytes(answer.size()), answer.toByteArray());
  }

  private void readField() throws IOException {
    int tag = in.readTag();
    require(
        WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_LENGTH_DELIMITED,
        "sends a request of another form");
    switch (WireFormat.getTagFieldNumber(tag)) {
      case ReplicateWALEntryRequest.ENTRY_FIELD_NUMBER -> {
        WALEntry entry = WALEntry.parseFrom(sized(MAX_ENTRY_BYTES));
        ByteString table = entry.getKey().getTableName();
        require(
            entries.size() < MAX_ENTRIES
                && tables.size() < MAX_TABLES
                && table.size() <= MAX_NAME_BYTES,
            "sends too large a request");
        entries.add(
            new Entry(
                tables.computeIfAbsent(table, ByteString::toStringUtf8),
                entry.getKey().getWriteTime(),
                entry.getAssociatedCellCount()));
      }
      case ReplicateWALEntryRequest.REPLICATIONCLUSTERID_FIELD_NUMBER ->
          secret = sized(MAX_NAME_BYTES);
      default -> sized(MAX_HEADER_BYTES);
    }
  }

  /** A cell is its length and a {@code KeyValue}. Null for a marker of HBase's own. */
  private @Nullable LogEdit readCell(long written) throws IOException {
    long length = readInt();
    long keyLength = readInt();
    in.skipRawBytes(Integer.BYTES);
    int rowLength = Short.toUnsignedInt(Bytes.toShort(in.readRawBytes(Short.BYTES)));
    byte[] row = in.readRawBytes(rowLength);
    byte[] family = in.readRawBytes(Byte.toUnsignedInt(in.readRawByte()));
    long qualifier = keyLength - KeyValue.KEY_INFRASTRUCTURE_SIZE - row.length - family.length;
    long rest = length - KeyValue.KEYVALUE_INFRASTRUCTURE_SIZE - keyLength;
    require(
        rowLength > 0
            && rowLength <= HConstants.MAX_ROW_LENGTH
            && qualifier >= 0
            && rest >= 0
            && length <= MAX_BYTES,
        "sends a malformed cell");
    in.skipRawBytes((int) qualifier);
    long timestamp = Long.reverseBytes(in.readRawLittleEndian64());
    boolean deletes = in.readRawByte() != Cell.Type.Put.getCode();
    in.skipRawBytes((int) rest);
    return Arrays.equals(family, META_FAMILY)
        ? null
        : new LogEdit(new RowKey(row), written, timestamp, timestamp, deletes);
  }

  private void add(String table, LogEdit edit, Consumer<ListMultimap<String, LogEdit>> receiver) {
    portion.put(table, edit);
    portionBytes += EDIT_BYTES + edit.row().bytes().length;
    if (portionBytes >= PORTION_BYTES) {
      handOn(receiver);
    }
  }

  private void handOn(Consumer<ListMultimap<String, LogEdit>> receiver) {
    if (!portion.isEmpty()) {
      receiver.accept(ImmutableListMultimap.copyOf(portion));
    }
    portion.clear();
    portionBytes = 0;
  }

  private int readInt() throws IOException {
    return Integer.reverseBytes(in.readRawLittleEndian32());
  }

  private byte[] sized(int limit) throws IOException {
    int length = in.readRawVarint32();
    require(length >= 0 && length <= limit, "sends too large a request");
    return in.readRawBytes(length);
  }

  private static void require(boolean holds, String otherwise) throws RefusedCallerException {
    if (!holds) {
      throw new RefusedCallerException(otherwise);
    }
  }
}
