package io.hbaseconnect.source.feed.log.peer;

import static io.hbaseconnect.source.store.StateTable.FAMILY;

import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.source.config.LogSettings;
import io.hbaseconnect.source.config.SourceConfig;
import io.hbaseconnect.source.feed.log.LogRows;
import io.hbaseconnect.source.feed.log.LogRows.Peer;
import io.hbaseconnect.source.feed.log.LogRows.PeerReport;
import io.hbaseconnect.source.state.DamagedState;
import io.hbaseconnect.source.store.StateTable;
import java.time.Duration;
import java.util.Optional;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.jspecify.annotations.Nullable;

/**
 * A connector's note of its replication peer, and the report of the instance that keeps it. In a
 * rebalance two instances overlap, and the peer belongs to the one whose report stands. Calls wait,
 * as those of {@link StateTable} do.
 */
public record PeerRecord(StateTable table, LogRows rows) {
  private static final byte[] PEER = {};
  private static final byte[] REPORT = {'r'};

  /** A keeper that has not renewed its report for so long has died. */
  private static final Duration REPORT_LIFETIME = Duration.ofSeconds(90);

  public static PeerRecord of(HBaseClient client, SourceConfig source) {
    return new PeerRecord(
        new StateTable(client, source.stateTable()), new LogRows(source.connectorName()));
  }

  public Optional<Peer> read() {
    return cell(PEER).map(LogRows::readPeer);
  }

  /** Nothing while no instance of the connector keeps a peer. */
  public Optional<PeerReport> report() {
    return cell(REPORT).map(LogRows::readReport);
  }

  /** The peer that is noted, which is the given one if there was none. */
  Peer claim(Peer fresh) {
    Peer noted = read().orElseGet(() -> add(fresh));
    if (!noted.id().equals(fresh.id())) {
      throw new InvalidSetting(
          LogSettings.PEER,
          "The connector still has the peer "
              + noted
              + ". An administrator first runs: hbase-connect peer remove");
    }
    return noted;
  }

  /** Takes the peer from any other keeper. */
  void takeOver(PeerReport report) {
    table.createIfMissing();
    table.call("write", hbase -> hbase.put(put(report)));
  }

  /** False if another keeper has taken over since the report that was seen. */
  boolean replace(@Nullable PeerReport seen, PeerReport next) {
    return change(ifReportIs(seen).build(put(next)));
  }

  /** Leaves the peer without a keeper, unless another has taken over. */
  void release(PeerReport seen) {
    change(ifReportIs(seen).build(new Delete(rows.peerRow()).addColumns(FAMILY, REPORT)));
  }

  /** Removes the note and the peer's edits, unless another keeper has taken over. */
  void remove(@Nullable PeerReport seen) {
    if (change(ifReportIs(seen).build(new Delete(rows.peerRow())))) {
      table.call("write", hbase -> hbase.delete(new Delete(rows.editsRow())));
    }
  }

  private Peer add(Peer peer) {
    table.createIfMissing();
    change(
        CheckAndMutate.newBuilder(rows.peerRow())
            .ifNotExists(FAMILY, PEER)
            .build(new Put(rows.peerRow()).addColumn(FAMILY, PEER, LogRows.write(peer))));
    return read().orElseThrow(() -> new DamagedState("has lost this connector's peer"));
  }

  private Optional<byte[]> cell(byte[] qualifier) {
    Get get = new Get(rows.peerRow()).addColumn(FAMILY, qualifier);
    return table.exists()
        ? Optional.ofNullable(table.call("read", hbase -> hbase.get(get)).value())
        : Optional.empty();
  }

  private Put put(PeerReport report) {
    return new Put(rows.peerRow())
        .addColumn(FAMILY, REPORT, LogRows.write(report))
        .setTTL(REPORT_LIFETIME.toMillis());
  }

  private CheckAndMutate.Builder ifReportIs(@Nullable PeerReport seen) {
    CheckAndMutate.Builder check = CheckAndMutate.newBuilder(rows.peerRow());
    return seen == null
        ? check.ifNotExists(FAMILY, REPORT)
        : check.ifEquals(FAMILY, REPORT, LogRows.write(seen));
  }

  private boolean change(CheckAndMutate change) {
    return table.call("write", hbase -> hbase.checkAndMutate(change)).isSuccess();
  }
}
