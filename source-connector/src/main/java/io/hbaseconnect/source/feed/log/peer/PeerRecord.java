package io.hbaseconnect.source.feed.log.peer;

import static io.hbaseconnect.source.store.StateTable.FAMILY;

import io.hbaseconnect.source.feed.log.LogRows;
import io.hbaseconnect.source.feed.log.LogRows.Peer;
import io.hbaseconnect.source.state.DamagedState;
import io.hbaseconnect.source.store.StateTable;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;

/** A connector's note of its replication peer. Calls wait, as those of {@link StateTable} do. */
public record PeerRecord(StateTable table, LogRows rows) {
  private static final byte[] QUALIFIER = {};
  private static final int SECRET_BYTES = 16;

  public Optional<Peer> read() {
    return table.exists()
        ? Optional.ofNullable(
                table.call("read", hbase -> hbase.get(new Get(rows.peerRow()))).value())
            .map(LogRows::readPeer)
        : Optional.empty();
  }

  /** The peer that is noted, which is one of this id with a new secret if there was none. */
  public Peer readOrAdd(String id) {
    byte[] secret = new byte[SECRET_BYTES];
    new SecureRandom().nextBytes(secret);
    Put put =
        new Put(rows.peerRow())
            .addColumn(
                FAMILY, QUALIFIER, LogRows.write(new Peer(id, HexFormat.of().formatHex(secret))));
    table.createIfMissing();
    table.call(
        "write",
        hbase ->
            hbase.checkAndMutate(
                CheckAndMutate.newBuilder(put.getRow()).ifNotExists(FAMILY, QUALIFIER).build(put)));
    return read().orElseThrow(() -> new DamagedState("has lost this connector's peer"));
  }

  /** Removes the note, and the edits that the peer has left. */
  public void remove() {
    table.call(
        "write",
        hbase -> hbase.deleteAll(List.of(new Delete(rows.editsRow()), new Delete(rows.peerRow()))));
  }
}
