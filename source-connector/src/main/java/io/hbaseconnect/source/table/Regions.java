package io.hbaseconnect.source.table;

import io.hbaseconnect.source.offset.RowKey;
import java.util.Collection;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;

/** A table's regions at one time. During a split or a move, some keys have none. */
public final class Regions {
  private final NavigableMap<RowKey, Region> byStart = new TreeMap<>();
  private final NavigableSet<RowKey> cuts = new TreeSet<>();

  public Regions(Collection<Region> regions) {
    for (Region region : regions) {
      byStart.put(region.range().start(), region);
      cuts.add(region.range().start());
      Optional.ofNullable(region.range().stop()).ifPresent(cuts::add);
    }
  }

  /** Where regions start or stop. */
  public NavigableSet<RowKey> cuts() {
    return cuts;
  }

  public Optional<Region> at(RowKey row) {
    return Optional.ofNullable(byStart.floorEntry(row))
        .map(Map.Entry::getValue)
        .filter(region -> region.range().contains(row));
  }
}
