package io.hbaseconnect.source.feed.log;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.ArrayBackedTag;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.codec.Codec;
import org.apache.hadoop.hbase.codec.KeyValueCodecWithTags;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.ReplicateWALEntryRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.WALEntry;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RPCProtos.CellBlockMeta;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RPCProtos.ConnectionHeader;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RPCProtos.RequestHeader;
import org.apache.hadoop.hbase.shaded.protobuf.generated.WALProtos.WALKey;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hbase.thirdparty.com.google.protobuf.ByteString;

/** Calls as a region server sends them, made by HBase's own classes. */
public final class Calls {
  private Calls() {}

  public static byte[] connectionHeader() {
    return ConnectionHeader.newBuilder()
        .setServiceName("AdminService")
        .setCellBlockCodecClass(KeyValueCodecWithTags.class.getName())
        .build()
        .toByteArray();
  }

  /** Call number 7, with one entry of table t that was logged at 100. */
  public static byte[] call(String secret, KeyValue... cells) throws IOException {
    ByteArrayOutputStream block = new ByteArrayOutputStream();
    Codec.Encoder encoder = new KeyValueCodecWithTags().getEncoder(block);
    for (KeyValue cell : cells) {
      encoder.write(cell);
    }
    encoder.flush();
    WALKey key =
        WALKey.newBuilder()
            .setEncodedRegionName(ByteString.copyFromUtf8("region"))
            .setTableName(ByteString.copyFromUtf8("t"))
            .setLogSequenceNumber(1)
            .setWriteTime(100)
            .build();
    ByteArrayOutputStream call = new ByteArrayOutputStream();
    RequestHeader.newBuilder()
        .setCallId(7)
        .setMethodName("ReplicateWALEntry")
        .setRequestParam(true)
        .setCellBlockMeta(CellBlockMeta.newBuilder().setLength(block.size()))
        .build()
        .writeDelimitedTo(call);
    ReplicateWALEntryRequest.newBuilder()
        .addEntry(WALEntry.newBuilder().setKey(key).setAssociatedCellCount(cells.length))
        .setReplicationClusterId(secret)
        .setSourceBaseNamespaceDirPath("/hbase/data")
        .build()
        .writeDelimitedTo(call);
    block.writeTo(call);
    return call.toByteArray();
  }

  public static KeyValue cell(String row, String family, long timestamp, KeyValue.Type type) {
    return new KeyValue(
        Bytes.toBytes(row),
        Bytes.toBytes(family),
        Bytes.toBytes("q"),
        timestamp,
        type,
        Bytes.toBytes("value"),
        List.of(new ArrayBackedTag((byte) 8, Bytes.toBytes(5L))));
  }
}
