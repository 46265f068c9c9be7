package io.hbaseconnect.source.state;

import io.hbaseconnect.source.state.StateRows.Kind;
import io.hbaseconnect.source.state.StateStore.StateCell;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * What one connector has sent of one table, as one task reads and writes it.
 *
 * <p>Neighbouring entries are stored together in a pack, and scattered changes as singles beside
 * the packs. A task only adds cells of its own, and deletes only cells that it has read and
 * replaced. So no write undoes another task's, however late it comes.
 */
public final class SentState {
  private static final int PACK_KEY_BYTES = 1 << 16;

  /** So many packs that begin before a slice are searched for entries within it. */
  static final int EARLIER_PACKS = 4;

  private final StateStore store;
  private final StateRows rows;
  private final StateLimits limits;
  private final InstantSource clock;
  private final RandomGenerator random;
  private final long writer;
  private final long startedAt;

  /** A scan is no snapshot, so a lookup must not run while its packs are replaced. */
  private final Object repacking = new Object();

  private long sequence;

  public SentState(
      StateStore store,
      StateRows rows,
      StateLimits limits,
      InstantSource clock,
      RandomGenerator random) {
    this.store = store;
    this.rows = rows;
    this.limits = limits;
    this.clock = clock;
    this.random = random;
    writer = newId();
    startedAt = clock.millis();
  }

  /** Begins a record for keys that have none, */
  public Registration register(StateRange range) {
    Registration registration = new Registration(newId(), clock.millis(), range);
    store.put(
        List.of(
            own(rows.row(registration.id(), Kind.REGISTRATION), StateFormat.write(registration))));
    return registration;
  }

  /**
   * Those of this connector's tasks, of its earlier lives, and of connectors with the same name.
   */
  public List<Registration> registrations() {
    return rows.find(store).stream().flatMap(found -> found.registration().stream()).toList();
  }

  /** The entries from a range's start on, as many as are quick to read. */
  public StateSlice read(long id, StateRange range) {
    return read(id, range, List.of());
  }

  /** Visits a range in slices. Each has all the packs of earlier ones that reach into it. */
  void readAll(long id, StateRange range, Consumer<StateSlice> visitor) {
    List<StateCell> known = List.of();
    for (StateRange rest = range; !rest.isEmpty(); ) {
      StateSlice slice = read(id, rest, known);
      visitor.accept(slice);
      StateKey stop = slice.range().stop();
      if (stop == null) {
        return;
      }
      known = slice.packs();
      rest = rest.from(stop);
    }
  }

  private StateSlice read(long id, StateRange range, List<StateCell> knownPacks) {
    List<StateCell> packs = new ArrayList<>(knownPacks);
    List<StateCell> singles = new ArrayList<>();
    // A neighbour that repacks writes the new cells before it deletes the old, so this order sees
    // one or the other.
    store
        .last(rows.row(id, Kind.PACK), rows.row(id, Kind.PACK, range.start()), EARLIER_PACKS)
        .forEach(packs::addAll);
    StateRange packed = range.before(read(id, Kind.PACK, range, limits.slicePacks(), packs));
    return new StateSlice(
        packed.before(read(id, Kind.SINGLE, packed, limits.sliceSingles(), singles)),
        packs,
        singles);
  }

  /**
   * Where a range has its first pack, or its first single that was written before a time. Else its
   * stop.
   */
  public @Nullable StateKey firstOlder(long id, StateRange range, long time) {
    StateRange unpacked = range.before(read(id, Kind.PACK, range, 0, new ArrayList<>()));
    return store
        .firstBefore(
            rows.row(id, Kind.SINGLE, range.start()),
            rows.stop(id, Kind.SINGLE, unpacked.stop()),
            time)
        .map(cell -> unpacked.before(rows.key(cell.row())))
        .orElse(unpacked)
        .stop();
  }

  /** The entries that count for some keys, which are in order, given these further facts. */
  public Map<StateKey, StateEntry> find(long id, List<StateKey> keys, List<StateEntry> more) {
    synchronized (repacking) {
      return new StateLookup(store, rows, id).find(keys, more);
    }
  }

  /**
   * Stores the changed parts of a slice as packs without outdated entries, and with these keys as
   * pending from a {@linkplain #tick sequence} on.
   */
  public void repack(long id, StateSlice slice, Set<StateKey> pending, long since) {
    List<StateSlice> untidy = slice.untidy(pending, limits.packEntries());
    List<StateCell> packs =
        untidy.stream()
            .flatMap(part -> part.repacked(pending, since).stream())
            .flatMap(run -> packs(id, run).stream())
            .toList();
    synchronized (repacking) {
      store.put(packs);
    }
    store.delete(untidy.stream().flatMap(part -> part.cells().stream()).toList());
  }

  /** Adds the entries of neighbouring keys, which are in order. */
  public void addPacked(long id, List<StateEntry> entries) {
    store.put(packs(id, entries));
  }

  public Optional<SweepPosition> position(long id, int task) {
    return row(positionRow(id, task)).stream()
        .findFirst()
        .map(cell -> StateFormat.readPosition(cell.value()));
  }

  /** Stores a position under some ids, in one call with other cells. */
  public void store(Set<Long> ids, int task, SweepPosition position, List<StateCell> others) {
    store.put(
        Stream.concat(
                others.stream(),
                ids.stream().map(id -> own(positionRow(id, task), StateFormat.write(position))))
            .toList());
  }

  void removeReports(long id) {
    store.delete(
        store.within(List.of(rows.span(StateRows.MESSAGES, Kind.REPORT))).stream()
            .filter(report -> Arrays.equals(report.qualifier(), Bytes.toBytes(id)))
            .toList());
  }

  public InstantSource clock() {
    return clock;
  }

  List<StateCell> row(byte[] row) {
    return store.first(row, Bytes.add(row, new byte[1]), 1).stream().flatMap(List::stream).toList();
  }

  public StateLimits limits() {
    return limits;
  }

  StateStore store() {
    return store;
  }

  StateRows rows() {
    return rows;
  }

  /** Tells this run of the task from all others. */
  long writer() {
    return writer;
  }

  long startedAt() {
    return startedAt;
  }

  /** A sequence that is greater than all before. */
  public synchronized long tick() {
    sequence = Math.max(Math.max(sequence, startedAt) + 1, clock.millis());
    return sequence;
  }

  List<StateCell> packs(long id, List<StateEntry> entries) {
    List<StateCell> cells = new ArrayList<>();
    int from = 0;
    int bytes = 0;
    for (int to = 1; to <= entries.size(); to++) {
      bytes += entries.get(to - 1).key().bytes().length;
      if (to == entries.size() || to - from == limits.packEntries() || bytes >= PACK_KEY_BYTES) {
        cells.add(
            new StateCell(
                rows.row(id, Kind.PACK, entries.get(from).key()),
                Bytes.toBytes(newId()),
                clock.millis(),
                StateFormat.write(entries.subList(from, to))));
        from = to;
        bytes = 0;
      }
    }
    return cells;
  }

  /**
   * A single that is {@code newest} overwrites this task's last for the key, so that a busy key
   * does not pile them up.
   */
  List<StateCell> singles(long id, List<StateEntry> entries, boolean newest) {
    long time = tick();
    byte[] qualifier = Bytes.toBytes(newest ? writer : newId());
    return entries.stream()
        .map(
            entry -> {
              byte[] row = rows.row(id, Kind.SINGLE, entry.key());
              return new StateCell(
                  row,
                  rows.key(row).equals(entry.key()) ? qualifier : Bytes.toBytes(newId()),
                  time,
                  StateFormat.write(List.of(entry)));
            })
        .toList();
  }

  /** Returns the boundary before the first row that was not read, or null. */
  private @Nullable StateKey read(
      long id, Kind kind, StateRange range, int limit, List<StateCell> cells) {
    List<List<StateCell>> found =
        store.first(
            rows.row(id, kind, range.start()), rows.stop(id, kind, range.stop()), limit + 1);
    found.stream().limit(limit).forEach(cells::addAll);
    return found.size() > limit ? rows.key(found.get(limit).get(0).row()) : null;
  }

  private StateCell own(byte[] row, byte[] value) {
    return new StateCell(row, new byte[0], tick(), value);
  }

  private byte[] positionRow(long id, int task) {
    return Bytes.add(rows.row(id, Kind.POSITION), Bytes.toBytes((short) task));
  }

  private long newId() {
    return random.nextLong(1, Long.MAX_VALUE - 1);
  }
}
