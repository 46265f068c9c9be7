package io.hbaseconnect.source.read;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Stopwatch;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.state.StateRange;
import io.hbaseconnect.source.table.LiveRegions;
import io.hbaseconnect.source.table.Region;
import io.hbaseconnect.source.table.Regions;
import io.hbaseconnect.source.table.RowExtent;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.jspecify.annotations.Nullable;

/** Looks a table's regions up again only if their servers no longer vouch for them. */
public final class RegionWatcher implements LiveRegions {
  private static final Duration PROBE_PATIENCE = Duration.ofSeconds(5);

  private final HBaseClient client;
  private final TableName table;
  private final ServerLoads loads;
  private final Duration interval;
  private final Stopwatch age = Stopwatch.createUnstarted();
  private @Nullable Regions regions;
  private volatile boolean doubted;

  /** It looks at most once in the interval. */
  public RegionWatcher(HBaseClient client, TableName table, ServerLoads loads, Duration interval) {
    this.client = client;
    this.table = table;
    this.loads = loads;
    this.interval = interval;
  }

  @Override
  public synchronized Regions list() {
    if (regions == null || (doubted && age.elapsed().compareTo(interval) > 0)) {
      List<Region> found =
          client
              .call(
                  "locate the regions of table " + table,
                  hbase -> hbase.getRegionLocator(table).getAllRegionLocations())
              .stream()
              .filter(
                  location ->
                      location.getRegion().getReplicaId() == RegionInfo.DEFAULT_REPLICA_ID
                          && location.getServerName() != null)
              .map(RegionWatcher::region)
              .toList();
      regions = new Regions(found);
      doubted =
          !StateRange.of(KeyRange.ALL)
              .isCoveredBy(found.stream().map(region -> StateRange.of(region.range())).toList());
      age.reset().start();
    }
    return regions;
  }

  @Override
  public Optional<Region.Load> load(Region region) {
    Optional<Region.Load> load = loads.of(region);
    if (load.isEmpty()) {
      doubted = true;
    }
    return load;
  }

  /** Nothing if the range has no rows. */
  public Optional<RowExtent> extent(KeyRange range) {
    byte[] start = range.start().bytes();
    byte[] stop = requireNonNullElse(range.stop(), RowKey.FIRST).bytes();
    // An empty key stands for the table's end, which a scan must include.
    Scan backwards =
        new Scan().setReversed(true).withStartRow(stop, stop.length == 0).withStopRow(start, true);
    return firstRow(new Scan().withStartRow(start).withStopRow(stop))
        .flatMap(first -> firstRow(backwards).map(last -> new RowExtent(first, last)));
  }

  private Optional<RowKey> firstRow(Scan scan) {
    scan.setOneRowLimit()
        .setCacheBlocks(false)
        .setFilter(new FilterList(new FirstKeyOnlyFilter(), new KeyOnlyFilter()));
    return client
        .withPatience(PROBE_PATIENCE)
        .call(
            "find a region's rows in table " + table, hbase -> hbase.getTable(table).scanAll(scan))
        .stream()
        .findFirst()
        .map(row -> new RowKey(row.getRow()));
  }

  private static Region region(HRegionLocation location) {
    RegionInfo region = location.getRegion();
    return new Region(
        ServerLoads.name(region.getRegionName()),
        location.getServerName().getServerName(),
        new KeyRange(
            new RowKey(region.getStartKey()),
            region.getEndKey().length == 0 ? null : new RowKey(region.getEndKey())));
  }
}
