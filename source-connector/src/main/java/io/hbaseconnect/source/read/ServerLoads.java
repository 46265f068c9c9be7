package io.hbaseconnect.source.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.source.table.Region;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.Size;
import org.apache.hadoop.hbase.TableName;
import org.apache.kafka.connect.errors.ConnectException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks region servers for the loads of their regions. One call serves all of a task's tables, and
 * needs no master. Thread-safe.
 */
public final class ServerLoads {
  private static final Logger log = LoggerFactory.getLogger(ServerLoads.class);
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  /**
   * A write that a load lacks must still be younger than the window's end. So its age takes at most
   * a quarter of the delay.
   */
  private static final long MAX_AGE_MILLIS = 250;

  private final HBaseClient client;
  private final List<TableName> tables;
  private final LoadingCache<String, Map<String, Region.Load>> loads;
  private final Cache<String, Boolean> silent =
      CacheBuilder.newBuilder().expireAfterWrite(Duration.ofSeconds(10)).build();

  /** The delay is the least {@code scan.delay.ms} of the tables. */
  public ServerLoads(HBaseClient client, List<TableName> tables, long delayMillis) {
    this.client = client;
    this.tables = tables;
    loads =
        CacheBuilder.newBuilder()
            .expireAfterWrite(Duration.ofMillis(Math.min(MAX_AGE_MILLIS, delayMillis / 4)))
            .build(CacheLoader.from(this::ask));
  }

  static String name(byte[] region) {
    return new String(region, ISO_8859_1);
  }

  Optional<Region.Load> of(Region region) {
    return Optional.ofNullable(
        silent.getIfPresent(region.server()) == null
            ? loads.getUnchecked(region.server()).get(region.name())
            : null);
  }

  /** Without loads the regions are scanned, and those scans meet whatever has failed here. */
  private Map<String, Region.Load> ask(String server) {
    ServerName name = ServerName.valueOf(server);
    try {
      return client
          .withPatience(PATIENCE)
          .call(
              "read the load of server " + server,
              hbase ->
                  tables.size() == 1
                      ? hbase.getAdmin().getRegionMetrics(name, tables.get(0))
                      : hbase.getAdmin().getRegionMetrics(name))
          .stream()
          .collect(
              Collectors.toMap(
                  region -> name(region.getRegionName()),
                  region ->
                      new Region.Load(
                          region.getWriteRequestCount(),
                          region.getCompletedSequenceId(),
                          region.getStoreCount(),
                          region.getStoreFileCount(),
                          (long) region.getMemStoreSize().get(Size.Unit.MEGABYTE),
                          (long) region.getUncompressedStoreFileSize().get(Size.Unit.MEGABYTE))));
    } catch (ConnectException e) {
      log.debug("The regions of a server are all scanned. {}", e.getMessage());
      silent.put(server, true);
      return Map.of();
    }
  }
}
