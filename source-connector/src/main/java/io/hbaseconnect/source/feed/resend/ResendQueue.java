package io.hbaseconnect.source.feed.resend;

import com.google.common.hash.Hashing;
import io.hbaseconnect.source.state.StateFormat;
import io.hbaseconnect.source.state.StateRange;
import io.hbaseconnect.source.state.StateRows;
import io.hbaseconnect.source.state.StateRows.Kind;
import io.hbaseconnect.source.state.StateStore;
import io.hbaseconnect.source.state.StateStore.StateCell;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * The requests to resend rows of one connector's table. Every task reads each request, and notes
 * beside it which keys it has served. So a request outlasts restarts and rebalances.
 */
public record ResendQueue(StateStore store, StateRows rows) {
  /** The command that has made a request removes it. This is for one that was ended before. */
  private static final Duration ABANDONED = Duration.ofDays(1);

  private static final int MOST_READ = 100;

  /** In format version 1, a served range has only its hash as its qualifier. */
  private static final int HASH_BYTES = 16;

  /**
   * A request in the queue. Its first cell is followed by one for each range and id that a task has
   * served.
   */
  public record Queued(List<StateCell> cells, ResendRequest request) {
    /** Whether its keys in a range have been sent under these ids. Without ids, any task counts. */
    public boolean isServed(StateRange range, Set<Long> ids) {

      return range
          .intersect(request.extent())
          .isCoveredBy(
              cells.stream()
                  .skip(1)
                  .filter(
                      cell ->
                          ids.isEmpty()
                              || cell.qualifier().length == HASH_BYTES
                              || ids.contains(Bytes.toLong(cell.qualifier())))
                  .map(cell -> StateFormat.readRange(cell.value()))
                  .toList());
    }

    public boolean isServed() {
      return isServed(request.extent(), Set.of());
    }

    private byte[] row() {
      return cells.get(0).row();
    }
  }

  /** The id tells the request from others of the same millisecond. */
  public Queued add(ResendRequest request, long nowMillis, long id) {
    StateCell cell =
        new StateCell(
            Bytes.add(span(rows).start(), Bytes.toBytes(nowMillis), Bytes.toBytes(id)),
            new byte[0],
            nowMillis,
            request.write());
    store.put(List.of(cell));
    return new Queued(List.of(cell), request);
  }

  /**
   * The oldest request that a range's task has not served. Abandoned ones are removed on the way.
   */
  public Optional<Queued> next(StateRange split, Set<Long> ids, long nowMillis) {
    for (List<StateCell> row : store.first(span(rows).start(), span(rows).stop(), MOST_READ)) {
      Optional<Queued> found = parse(row);
      if (found.isEmpty()
          || (found.get().isServed()
              && nowMillis - row.get(0).timestamp() > ABANDONED.toMillis())) {
        store.delete(row);
      } else if (!found.get().isServed(split, ids)) {
        return found;
      }
    }
    return Optional.empty();
  }

  /** The request as it stands now, unless it has been removed. */
  public Optional<Queued> reread(Queued queued) {
    return store.first(queued.row(), Bytes.add(queued.row(), new byte[1]), 1).stream()
        .findFirst()
        .flatMap(ResendQueue::parse);
  }

  /** Notes that Kafka has a request's records for these keys. */
  public void served(Queued queued, StateRange split, Set<Long> ids) {
    byte[] range = StateFormat.write(split);
    store.put(
        ids.stream()
            .map(
                id ->
                    new StateCell(
                        queued.row(),
                        Bytes.add(
                            Bytes.toBytes(id), Hashing.murmur3_128().hashBytes(range).asBytes()),
                        queued.cells.get(0).timestamp(),
                        range))
            .toList());
  }

  public void remove(Queued queued) {
    store.delete(queued.cells);
  }

  /** A task can serve a request that has just been removed, which leaves a row without one. */
  private static Optional<Queued> parse(List<StateCell> row) {
    return row.get(0).qualifier().length > 0
        ? Optional.empty()
        : Optional.of(new Queued(row, ResendRequest.read(row.get(0).value())));
  }

  static StateStore.Span span(StateRows rows) {
    return rows.span(StateRows.MESSAGES, Kind.REQUEST);
  }
}
