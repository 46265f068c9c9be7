package io.hbaseconnect.source.read;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import io.hbaseconnect.common.catalog.Catalog;
import io.hbaseconnect.common.catalog.Lineage;
import io.hbaseconnect.common.catalog.TableId;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.source.assignment.MasterCalls;
import io.hbaseconnect.source.config.TableConfig;
import io.hbaseconnect.source.decode.RowDecoder;
import io.hbaseconnect.source.decode.TableDecoder;
import io.hbaseconnect.source.decode.TableDescription;
import io.hbaseconnect.source.decode.UnmappedColumns;
import io.hbaseconnect.source.form.TopicFormKeeper;
import io.hbaseconnect.source.offset.SplitProgress;
import io.hbaseconnect.source.table.LiveTable;
import io.hbaseconnect.source.table.TableReader;
import io.hbaseconnect.source.validation.ColumnGrants;
import io.hbaseconnect.source.validation.DeleteMarkerRetention;
import io.hbaseconnect.source.validation.SourceConfigWarnings;
import io.hbaseconnect.source.validation.TableChecks;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.regionserver.NoSuchColumnFamilyException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a table's decoder up to date with its families and catalog entry, and checks each new one
 * as {@code validate} and {@code check} would.
 */
public final class MappingWatcher implements LiveTable {
  private static final Logger log = LoggerFactory.getLogger(MappingWatcher.class);
  private static final Duration GRANT_CHECK_INTERVAL = Duration.ofMinutes(1);
  private static final Duration RECENT = Duration.ofSeconds(2);
  private static final Duration EMPTY_TABLE_INTERVAL = Duration.ofSeconds(10);

  private final HBaseClient client;
  private final MasterCalls master;
  private final TableConfig config;
  private final SplitProgress progress;
  private final DeleteMarkerCheck markers;
  private final Catalog catalog;
  private final Set<String> warnings = ConcurrentHashMap.newKeySet();
  private final Stopwatch sinceLoad = Stopwatch.createUnstarted();
  private final Stopwatch sinceGrantCheck = Stopwatch.createUnstarted();
  private volatile @Nullable TopicFormKeeper keeper;
  private volatile Optional<TableDescriptor> descriptor = Optional.empty();
  private volatile @Nullable TableReader reader;
  private volatile boolean readsOnce;
  private @Nullable UnmappedColumns unmapped;

  public MappingWatcher(
      HBaseClient client,
      MasterCalls master,
      TableConfig config,
      SplitProgress progress,
      DeleteMarkerCheck markers) {
    this.client = client;
    this.master = master;
    this.config = config;
    this.progress = progress;
    this.markers = markers;
    catalog = new Catalog(client, config.decoding().mapping().catalogTable());
  }

  @Override
  public synchronized TableReader refresh() {
    Optional<TableDescriptor> before = descriptor;
    descriptor =
        keeper == null
            ? client.describe(config.table())
            : master.ask(asked -> asked.describe(config.table())).orElse(before);
    TableReader loaded = load();
    if (!descriptor.equals(before)) {
      check(loaded.decoder());
    }
    if (!sinceGrantCheck.isRunning()
        || sinceGrantCheck.elapsed().compareTo(GRANT_CHECK_INTERVAL) > 0) {
      refuseColumnGrants(loaded.decoder());
      sinceGrantCheck.reset().start();
    }
    markers.check(
        DeleteMarkerRetention.of(config.table(), descriptor, loaded.decoder().families()));
    reader = loaded;
    return loaded;
  }

  /** What it lacks of a newer mapping, a later cycle or sweep brings. */
  @Override
  public synchronized TableReader reader() {
    TableReader known = reader;
    if (known == null) {
      return refresh();
    } else if (sinceLoad.elapsed().compareTo(RECENT) > 0) {
      known = load();
      reader = known;
    }
    return known;
  }

  @Override
  public synchronized void idle() {
    if (keeper == null
        || (!keeper.hasRows() && sinceLoad.elapsed().compareTo(EMPTY_TABLE_INTERVAL) > 0)) {
      reader();
    }
  }

  @Override
  public TableDecoder tableDecoder() {
    if (keeper == null) {
      reader();
    }
    return requireNonNull(keeper).decoder();
  }

  @Override
  public String lineage() {
    TableId own = TableId.of(client.clusterId(), config.table());
    return Lineage.write(catalog.inflow(own).lineage(own));
  }

  /** HBase hides the cells that a user may not read, as long as the user may read others. */
  @Override
  public void requireRights() {
    RowDecoder current = tableDecoder().current();
    refuseColumnGrants(current);
    for (byte[] family : current.families()) {
      Get probe = new Get(family).addFamily(family);
      try {
        client.call(
            "read table " + config.table(), hbase -> hbase.getTable(config.table()).exists(probe));
      } catch (HBaseFailure e) {
        if (!e.is(NoSuchColumnFamilyException.class)) {
          throw e;
        }
      }
    }
  }

  /**
   * Takes note of a failed read, and sorts it. Scans name only families that the table had at the
   * last look. So a region that lacks one is before or after an {@code alter}, and the next look or
   * the next try mends it.
   */
  public HBaseFailure failed(HBaseFailure failure) {
    reader = null;
    return descriptor.isPresent() && failure.is(NoSuchColumnFamilyException.class)
        ? failure.asPassing("read table " + config.table())
        : failure;
  }

  /** A preview runs without the sweep, and must not warn of that as if it were the config's. */
  public void setReadsOnce(boolean readsOnce) {
    this.readsOnce = readsOnce;
  }

  public boolean keepsOtherKeys() {
    TopicFormKeeper known = keeper;
    return known != null && known.keepsOtherKeys();
  }

  /** The rows that could not be decoded. */
  public long errors() {
    TopicFormKeeper known = keeper;
    return known == null ? 0 : known.decoder().errors();
  }

  private TableReader load() {
    Set<String> families = descriptor.map(TableDescription::familiesOf).orElse(null);
    TopicFormKeeper known = keeper;
    if (known == null) {
      // The client keeps the id, so that no record has to wait for the master.
      client.clusterId();
      TableDecoder decoder =
          new TableDecoder(
              config.table(),
              config.decoding(),
              config.conditions(),
              () -> catalog.load(config.table(), config.decoding().mapping().name()),
              families);
      known =
          TopicFormKeeper.hold(
              decoder, progress.storedForms(), progress.resumes(), progress::keepForm, this::check);
      keeper = known;
    } else {
      known.decoder().refresh(families);
    }
    known.settleOnce(() -> TableChecks.hasRows(client, config.table()));
    sinceLoad.reset().start();
    if (unmapped == null) {
      unmapped = new UnmappedColumns(known.decoder(), warning -> log.warn("{}", warning));
    }
    return HBaseTableReader.of(
        new TableScans(
            client,
            config.table(),
            descriptor,
            config.reading(),
            known.decoder().current(),
            unmapped::dropped));
  }

  private void refuseColumnGrants(RowDecoder current) {
    master.ask(
        asked -> {
          ColumnGrants.refuse(asked, config.table(), config.reading(), current.families());
          return true;
        });
  }

  private void check(RowDecoder mapping) {
    List<String> dangers =
        readsOnce
            ? SourceConfigWarnings.ofRecords(config, mapping)
            : SourceConfigWarnings.of(config, mapping, descriptor);
    Stream.concat(TableChecks.recheck(config.reading(), mapping).stream(), dangers.stream())
        .filter(warnings::add)
        .forEach(warning -> log.warn("{}", warning));
  }
}
