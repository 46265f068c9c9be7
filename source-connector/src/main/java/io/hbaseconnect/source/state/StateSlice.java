package io.hbaseconnect.source.state;

import com.google.common.collect.Lists;
import io.hbaseconnect.source.state.StateStore.StateCell;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the state says of a range of keys, with the cells that say it. A pack can reach beyond the
 * range.
 */
public final class StateSlice {
  private final StateRange range;
  private final List<Part> parts;

  /** The facts about each key, in key order. */
  private final List<List<StateEntry>> facts = new ArrayList<>();

  private record Part(StateCell cell, boolean isPack, List<StateEntry> entries) {
    StateKey first() {
      return entries.get(0).key();
    }

    StateKey last() {
      return entries.get(entries.size() - 1).key();
    }
  }

  StateSlice(StateRange range, List<StateCell> packs, List<StateCell> singles) {
    this(range, Stream.concat(parse(packs, true), parse(singles, false)).toList());
  }

  private StateSlice(StateRange range, List<Part> candidates) {
    this.range = range;
    parts =
        candidates.stream()
            .filter(
                part -> part.first().isBefore(range.stop()) && !part.last().isBefore(range.start()))
            .sorted(Comparator.comparing(Part::first))
            .toList();
    List<StateEntry> all = new ArrayList<>();
    parts.forEach(part -> all.addAll(part.entries));
    all.sort(Comparator.comparing(StateEntry::key));
    for (int from = 0, to = 1; to <= all.size(); to++) {
      if (to == all.size() || !all.get(to).key().equals(all.get(from).key())) {
        facts.add(all.subList(from, to));
        from = to;
      }
    }
  }

  public StateRange range() {
    return range;
  }

  /** The part of it before a key. */
  public StateSlice before(@Nullable StateKey key) {
    return key == null ? this : new StateSlice(range.before(key), parts);
  }

  /** For each key in the range that the topic may hold, the entry that counts. */
  public List<StateEntry> entries() {
    return facts.stream()
        .map(StateEntry::latest)
        .filter(entry -> range.contains(entry.key()) && !entry.isGone())
        .toList();
  }

  /** Whether it is nothing but singles that were written at this time or later. */
  public boolean isAllSinglesSince(long time) {
    return !parts.isEmpty()
        && parts.stream().allMatch(part -> !part.isPack && part.cell.timestamp() >= time);
  }

  /**
   * The runs of its cells that are to be packed anew, so that the writes follow the changes. A pack
   * stays if no other cell reaches into it, unless it has a key to drop or to make pending. A small
   * one joins a changed neighbour.
   */
  List<StateSlice> untidy(Set<StateKey> pending, int packEntries) {
    List<StateSlice> untidy = new ArrayList<>();
    List<Part> run = new ArrayList<>();
    boolean changed = false;
    StateKey reached = null;
    for (int i = 0; i <= parts.size(); i++) {
      Part part = i < parts.size() ? parts.get(i) : null;
      boolean stays =
          part == null
              || (part.isPack
                  && (reached == null || reached.isBefore(part.first()))
                  && (i + 1 == parts.size() || part.last().isBefore(parts.get(i + 1).first()))
                  && isTidy(part, pending));
      if (part != null && (!stays || part.entries.size() < packEntries / 2)) {
        run.add(part);
        changed |= !stays;
      } else {
        if (changed) {
          untidy.add(new StateSlice(range, run));
        }
        run.clear();
        changed = false;
      }
      reached =
          part == null || (reached != null && part.last().isBefore(reached))
              ? reached
              : part.last();
    }
    return untidy;
  }

  private boolean isTidy(Part pack, Set<StateKey> pending) {
    StateKey before = null;
    for (StateEntry entry : pack.entries) {
      if ((entry.isGone() || pending.contains(entry.key()) || entry.key().equals(before))
          && range.contains(entry.key())) {
        return false;
      }
      before = entry.key();
    }
    return true;
  }

  /** Each once, by its random qualifier. */
  List<StateCell> packs() {
    Map<ByteBuffer, StateCell> packs = new HashMap<>();
    parts.stream()
        .filter(Part::isPack)
        .forEach(part -> packs.put(ByteBuffer.wrap(part.cell.qualifier()), part.cell));
    return List.copyOf(packs.values());
  }

  List<StateCell> cells() {
    return Lists.transform(parts, Part::cell);
  }

  /** The entries that replace its cells: those before the range, within it, and after it. */
  List<List<StateEntry>> repacked(Set<StateKey> pending, long sequence) {
    List<List<StateEntry>> runs = List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    for (List<StateEntry> ofKey : facts) {
      StateKey key = ofKey.get(0).key();
      if (!range.contains(key)) {
        // Other cells hold more about such a key, and which entry counts depends on all of them.
        runs.get(key.isBefore(range.start()) ? 0 : 2).addAll(ofKey);
      } else if (!isSpent(ofKey)) {
        runs.get(1)
            .add(
                pending.contains(key)
                    ? StateEntry.latest(ofKey).asPending(sequence)
                    : StateEntry.latest(ofKey));
      }
    }
    return runs;
  }

  /**
   * A tombstone's entry goes only once it is the last of its key. Cells are deleted one by one, and
   * an older entry must not outlive it.
   */
  private static boolean isSpent(List<StateEntry> ofKey) {
    return ofKey.size() == 1 && ofKey.get(0).isGone();
  }

  private static Stream<Part> parse(List<StateCell> cells, boolean packs) {
    return cells.stream().map(cell -> new Part(cell, packs, StateFormat.read(cell.value())));
  }
}
