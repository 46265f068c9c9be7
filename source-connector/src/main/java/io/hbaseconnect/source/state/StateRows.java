package io.hbaseconnect.source.state;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import io.hbaseconnect.source.config.SourceConfig;
import io.hbaseconnect.source.state.StateStore.StateCell;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The state table's row keys: connector, 00, table, 00, an id of 8 bytes, a kind, and what that
 * kind adds.
 */
public record StateRows(String connector, String table) {
  /** A row key holds so much of an entry's key. */
  private static final int MAX_KEY = 8000;

  /**
   * No record of what was sent has this id. Its rows are what tasks and operators tell each other.
   */
  public static final long MESSAGES = 0;

  /** What a row holds. A registration comes first among the rows of its id. */
  public enum Kind {
    REGISTRATION('a'),
    PEER('b'),
    POSITION('c'),
    EDITS('e'),
    INHERITANCE('i'),
    JOURNAL('j'),
    PACK('p'),
    REQUEST('q'),
    REPORT('r'),
    SINGLE('s'),
    TOPIC('t');

    private final byte letter;

    Kind(char letter) {
      this.letter = (byte) letter;
    }
  }

  /** One id's rows, as found in the table. */
  public record Found(StateRows rows, long id, StateCell first) {
    /** Whether these are only reports, requests and the rows of log capture. */
    public boolean isMessages() {
      return id == MESSAGES;
    }

    public StateStore.Span span() {
      return rows.span(id);
    }

    /**
     * Nothing if the registration is gone, as after a task has written to a state that was removed.
     */
    public Optional<Registration> registration() {
      return Arrays.equals(first.row(), rows.row(id, Kind.REGISTRATION))
          ? Optional.of(StateFormat.readRegistration(id, first.value()))
          : Optional.empty();
    }
  }

  public static StateRows of(SourceConfig config, TableName table) {
    return new StateRows(config.connectorName(), table.getNameAsString());
  }

  /** The ids of all connectors. */
  public static List<Found> findAll(StateStore store) {
    return find(store, new byte[0], new byte[] {-1});
  }

  List<Found> find(StateStore store) {
    return find(store, start(MESSAGES + 1), start(Long.MAX_VALUE));
  }

  public byte[] row(long id, Kind kind) {
    return Bytes.add(start(id), new byte[] {kind.letter});
  }

  byte[] row(long id, Kind kind, StateKey key) {
    return Bytes.add(row(id, kind), Bytes.head(key.bytes(), Math.min(MAX_KEY, key.bytes().length)));
  }

  /** Just after the rows of this kind that can hold a key before the stop. */
  public byte[] stop(long id, Kind kind, @Nullable StateKey stop) {
    return stop == null
        ? Bytes.add(start(id), new byte[] {(byte) (kind.letter + 1)})
        : Bytes.add(row(id, kind, stop), new byte[stop.bytes().length > MAX_KEY ? 1 : 0]);
  }

  public StateStore.Span span(long id, Kind kind) {
    return new StateStore.Span(row(id, kind), stop(id, kind, null));
  }

  /** All the rows of an id. */
  StateStore.Span span(long id) {
    return new StateStore.Span(start(id), start(id + 1));
  }

  /** The boundary before the entries in a row of packs or singles. */
  StateKey key(byte[] row) {
    return new StateKey(Arrays.copyOfRange(row, start(0).length + 1, row.length));
  }

  private byte[] start(long id) {
    return Bytes.add((connector + '\0' + table + '\0').getBytes(UTF_8), Bytes.toBytes(id));
  }

  /** Reads one row of each id. */
  private static List<Found> find(StateStore store, byte[] start, byte[] stop) {
    List<Found> all = new ArrayList<>();
    for (var next = store.first(start, stop, 1);
        !next.isEmpty();
        next = store.first(all.get(all.size() - 1).span().stop(), stop, 1)) {
      all.add(parse(next.get(0).get(0)));
    }
    return all;
  }

  private static Found parse(StateCell cell) {
    byte[] row = cell.row();
    List<String> parts = Splitter.on('\0').limit(3).splitToList(new String(row, ISO_8859_1));
    if (parts.size() < 3 || parts.get(2).length() <= Long.BYTES) {
      throw new DamagedState("has a row that no source has written");
    }
    return new Found(
        new StateRows(new String(row, 0, parts.get(0).length(), UTF_8), parts.get(1)),
        Bytes.toLong(row, row.length - parts.get(2).length()),
        cell);
  }
}
