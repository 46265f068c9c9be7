package io.hbaseconnect.source.feed.log;

import static io.hbaseconnect.source.state.StateFormat.putSized;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.state.StateFormat;
import io.hbaseconnect.source.state.StateRows;
import io.hbaseconnect.source.state.StateRows.Kind;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;

/** The two rows that a connector has in the state table for log capture, and their cells. */
public record LogRows(String connector) {
  /**
   * The replication peer that a connector has made or asked for.
   *
   * @param secret guards the peer's nodes in ZooKeeper. Without Kerberos, region servers show it
   *     too
   */
  public record Peer(String id, String secret) {
    private static final int SECRET_BYTES = 16;

    public static Peer withNewSecret(String id) {
      byte[] secret = new byte[SECRET_BYTES];
      new SecureRandom().nextBytes(secret);
      return new Peer(id, HexFormat.of().formatHex(secret));
    }

    @Override
    public String toString() {
      return id;
    }
  }

  /**
   * What the instance of a connector that keeps its peer says of it.
   *
   * @param keeper a random number of that instance
   * @param backlogFiles what all servers hold back, beyond the logs that they are writing
   * @param problem why the source polls, with the remedy
   */
  public record PeerReport(long keeper, long backlogFiles, Optional<String> problem) {
    public static PeerReport removing(long keeper) {
      return new PeerReport(keeper, 0, Optional.of("The peer is being removed."));
    }
  }

  /** Some edits by their tables, and their place in the order of all. */
  public record Portion(long number, ListMultimap<String, LogEdit> edits) {}

  public byte[] peerRow() {
    return rows().row(StateRows.MESSAGES, Kind.PEER);
  }

  public byte[] editsRow() {
    return rows().row(StateRows.MESSAGES, Kind.EDITS);
  }

  public static byte[] write(Peer peer) {
    ByteArrayDataOutput body = ByteStreams.newDataOutput();
    putSized(body, peer.id.getBytes(UTF_8));
    putSized(body, peer.secret.getBytes(UTF_8));
    return StateFormat.seal(ByteBuffer.wrap(body.toByteArray()));
  }

  public static Peer readPeer(byte[] value) {
    ByteBuffer body = StateFormat.open(value);
    return new Peer(new String(sized(body), UTF_8), new String(sized(body), UTF_8));
  }

  public static byte[] write(PeerReport report) {
    ByteArrayDataOutput body = ByteStreams.newDataOutput();
    body.writeLong(report.keeper);
    body.writeLong(report.backlogFiles);
    putSized(body, report.problem.orElse("").getBytes(UTF_8));
    return StateFormat.seal(ByteBuffer.wrap(body.toByteArray()));
  }

  public static PeerReport readReport(byte[] value) {
    ByteBuffer body = StateFormat.open(value);
    return new PeerReport(
        body.getLong(),
        body.getLong(),
        Optional.of(new String(sized(body), UTF_8)).filter(text -> !text.isEmpty()));
  }

  public static byte[] write(Portion portion) {
    ByteArrayDataOutput body = ByteStreams.newDataOutput();
    body.writeLong(portion.number);
    portion
        .edits
        .asMap()
        .forEach(
            (table, edits) -> {
              putSized(body, table.getBytes(UTF_8));
              body.writeInt(edits.size());
              for (LogEdit edit : edits) {
                putSized(body, edit.row().bytes());
                body.writeLong(edit.written());
                body.writeLong(edit.oldest());
                body.writeLong(edit.newest());
                body.writeBoolean(edit.deletes());
              }
            });
    return StateFormat.seal(ByteBuffer.wrap(body.toByteArray()));
  }

  public static Portion readPortion(byte[] value) {
    ByteBuffer body = StateFormat.open(value);
    long number = body.getLong();
    ImmutableListMultimap.Builder<String, LogEdit> edits = ImmutableListMultimap.builder();
    while (body.hasRemaining()) {
      String table = new String(sized(body), UTF_8);
      for (int left = body.getInt(); left > 0; left--) {
        edits.put(
            table,
            new LogEdit(
                new RowKey(sized(body)),
                body.getLong(),
                body.getLong(),
                body.getLong(),
                body.get() != 0));
      }
    }
    return new Portion(number, edits.build());
  }

  private StateRows rows() {
    return new StateRows(connector, "");
  }

  private static byte[] sized(ByteBuffer body) {
    return StateFormat.bytes(body, body.getInt());
  }
}
