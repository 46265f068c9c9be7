package io.hbaseconnect.source.capture;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ticker;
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
import io.hbaseconnect.source.offset.SplitProgress;
import io.hbaseconnect.source.read.TableScans;
import io.hbaseconnect.source.validation.ColumnGrants;
import io.hbaseconnect.source.validation.SourceConfigWarnings;
import io.hbaseconnect.source.validation.TableChecks;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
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
final class MappingWatcher {
  private static final Logger log = LoggerFactory.getLogger(MappingWatcher.class);
  private static final Duration GRANT_CHECK_INTERVAL = Duration.ofMinutes(1);
  private static final Duration RECENT = Duration.ofSeconds(2);

  private final HBaseClient client;
  private final TableConfig config;
  private final SplitProgress progress;
  private final Ticker ticker;
  private final MasterCalls master;
  private final Catalog catalog;
  private final Set<String> warnings = new HashSet<>();
  private volatile @Nullable TableDecoder decoder;
  private Optional<TableDescriptor> descriptor = Optional.empty();
  private @Nullable TableScans scans;
  private @Nullable TableId id;
  private long refreshedAt;
  private long nextGrantCheck;

  MappingWatcher(ReaderContext context, TableConfig config, SplitProgress progress) {
    client = context.client();
    ticker = context.ticker();
    master = context.master();
    this.config = config;
    this.progress = progress;
    catalog = new Catalog(client, config.decoding().mapping().catalogTable());
    nextGrantCheck = ticker.read();
  }

  /** Looks at the table and the catalog again, and returns the scans that suit them now. */
  TableScans refresh() {
    Optional<TableDescriptor> before = descriptor;
    descriptor =
        decoder == null
            ? client.describe(config.table())
            : master.ask(asked -> asked.describe(config.table())).orElse(descriptor);
    Set<String> families = descriptor.map(TableDescription::familiesOf).orElse(null);
    TableDecoder known = decoder;
    if (known == null) {
      id = TableId.of(client.clusterId(), config.table());
      known =
          new TableDecoder(
              config.table(),
              config.decoding(),
              config.conditions(),
              () -> catalog.load(config.table(), config.decoding().mapping().name()),
              families);
      known.keepForm(progress.storedForms(), progress.resumes(), progress::keepForm);
      known.checkWith(this::check);
      decoder = known;
    } else {
      known.refresh(families);
      if (!descriptor.equals(before)) {
        check(known.current());
      }
    }
    known.settleOnce(() -> TableChecks.hasRows(client, config.table()));
    if (ticker.read() - nextGrantCheck >= 0) {
      refuseColumnGrants();
      nextGrantCheck = ticker.read() + GRANT_CHECK_INTERVAL.toNanos();
    }
    scans = new TableScans(client, config.table(), descriptor, config.reading(), known.current());
    refreshedAt = ticker.read();
    return scans;
  }

  /**
   * The scans of the last look, unless that is some time ago. What they lack of a newer mapping, a
   * later cycle or sweep brings.
   */
  TableScans recent() {
    return scans == null || ticker.read() - refreshedAt > RECENT.toNanos() ? refresh() : scans;
  }

  /**
   * HBase hides the cells that a user may not read, as long as the user may read others. A sweep
   * would take them for deleted.
   */
  void requireRights() {
    refuseColumnGrants();
    for (byte[] family : decoder().current().families()) {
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
   * Scans name only families that the table had at the last look. So a region that lacks one is
   * before or after an {@code alter}, and the next look or the next try mends it.
   */
  HBaseFailure sort(HBaseFailure failure) {
    return descriptor.isPresent() && failure.is(NoSuchColumnFamilyException.class)
        ? failure.asPassing("read table " + config.table())
        : failure;
  }

  private void refuseColumnGrants() {
    master.ask(
        asked -> {
          ColumnGrants.refuse(
              asked, config.table(), config.reading(), decoder().current().families());
          return true;
        });
  }

  /** The tables that the rows read so far may have been in, as the header names them. */
  String lineage() {
    TableId own = requireNonNull(id);
    return Lineage.write(catalog.inflow(own).lineage(own));
  }

  /** There is one after the first {@link #refresh}. */
  TableDecoder decoder() {
    return requireNonNull(decoder);
  }

  /** Any thread may ask. */
  boolean keepsOtherKeys() {
    TableDecoder known = decoder;
    return known != null && known.keepsOtherKeys();
  }

  /** The rows that could not be decoded. Any thread may ask. */
  long errors() {
    TableDecoder known = decoder;
    return known == null ? 0 : known.errors();
  }

  private void check(RowDecoder mapping) {
    Stream.concat(
            TableChecks.recheck(config.reading(), mapping).stream(),
            SourceConfigWarnings.of(config, mapping, descriptor).stream())
        .filter(warnings::add)
        .forEach(warning -> log.warn("{}", warning));
  }
}
