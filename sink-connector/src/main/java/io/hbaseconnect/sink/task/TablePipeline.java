package io.hbaseconnect.sink.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hbaseconnect.common.catalog.Catalog;
import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.common.catalog.TableId;
import io.hbaseconnect.common.config.MappingSettings;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.common.mapping.Place;
import io.hbaseconnect.common.mapping.TableMapping;
import io.hbaseconnect.sink.change.BadRecord;
import io.hbaseconnect.sink.change.FatalRecord;
import io.hbaseconnect.sink.change.RecordPosition;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.config.SinkConfigWarnings;
import io.hbaseconnect.sink.config.TopicConfig;
import io.hbaseconnect.sink.input.RoutedRecord;
import io.hbaseconnect.sink.input.SchemaChange;
import io.hbaseconnect.sink.input.Truncation;
import io.hbaseconnect.sink.table.CatalogMoves;
import io.hbaseconnect.sink.table.CatalogWriter;
import io.hbaseconnect.sink.table.FamilyProvisioner;
import io.hbaseconnect.sink.table.NewTableSpec;
import io.hbaseconnect.sink.table.TableProvisioner;
import io.hbaseconnect.sink.table.WritePolicy;
import io.hbaseconnect.sink.translate.InferredTypes;
import io.hbaseconnect.sink.translate.LoopGuard;
import io.hbaseconnect.sink.translate.RecordTranslator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.hadoop.hbase.TableName;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Leads one table's records through translation and provisioning. It waits for HBase when the
 * table, a family or a column is new. After an {@link HBaseFailure} the same record can be tried
 * again.
 */
final class TablePipeline {
  private static final Logger log = LoggerFactory.getLogger(TablePipeline.class);

  private final HBaseClient client;
  private final TableName table;
  private final long cellLimit;
  private final Function<MappingSettings, Catalog> catalogs;
  private final TableProvisioner provisioner;
  private final FamilyProvisioner familyProvisioner;
  private final Map<List<?>, CatalogWriter> entries = new HashMap<>();
  private final Map<String, Lane> lanes = new HashMap<>();
  private final Map<Catalog, CatalogMoves> moves = new HashMap<>();
  private final Set<String> warnings;
  private boolean exists;

  /** How one topic is written to the table. */
  private record Lane(RecordTranslator translator, CatalogWriter entry, LoopGuard loops) {}

  /** The warnings are those that the task has logged. */
  TablePipeline(
      HBaseClient client,
      TableName table,
      long cellLimit,
      Function<MappingSettings, Catalog> catalogs,
      Set<String> warnings) {
    this.warnings = warnings;
    this.client = client;
    this.table = table;
    this.cellLimit = cellLimit;
    this.catalogs = catalogs;
    provisioner = new TableProvisioner(client, table);
    familyProvisioner = new FamilyProvisioner(client, table);
  }

  FamilyProvisioner families() {
    return familyProvisioner;
  }

  /** Whether the table is known to exist. */
  boolean exists() {
    return exists;
  }

  /**
   * Creates the table if it is missing, to suit one topic's first records. Throws {@link BadRecord}
   * if the very first is one, so that it leaves no table behind.
   */
  void createIfMissing(List<RoutedRecord> first, WritePolicy policy) {
    TopicConfig config = policy.config();
    while (!exists) {
      exists =
          provisioner
              .findMissing(config, catalogs.apply(config.mapping()))
              .map(missing -> provisioner.create(missing, spec(missing, first, policy)))
              .orElse(true);
    }
  }

  /**
   * Has the catalog read again, as another task may have inferred columns of the partitions that
   * come.
   */
  void forget() {
    entries.clear();
    lanes.clear();
  }

  /** To be called before offsets are committed. */
  void storeMoves() {
    moves.values().forEach(CatalogMoves::store);
  }

  TableTruncation begin(Truncation truncation, RecordPosition position, TopicConfig config) {
    return new TableTruncation(
        truncation, position, config, client, catalogs.apply(config.mapping()));
  }

  /** The catalog keeps it, as the table's next row may come to another task. */
  void note(SchemaChange change, MappingSettings settings) {
    CatalogWriter entry = entries.get(List.of(settings.catalogTable(), settings.name()));
    if (entry == null) {
      entry = new CatalogWriter(catalogs.apply(settings), table, settings.name());
    }
    try {
      do {
        entry.inferred().note(change);
      } while (!entry.storeInferred());
    } finally {
      entry.inferred().discardUnstored();
    }
  }

  /** The record's changes, ready to be written. Throws {@link BadRecord}. */
  List<RowChange> prepare(RoutedRecord routed, WritePolicy policy) {
    Lane lane = lanes.computeIfAbsent(routed.record().topic(), topic -> open(topic, policy));
    if (!lane.loops.admits(routed.record())) {
      return List.of();
    }
    try {
      return lane.translator.translateAndStore(
          routed, change -> familyProvisioner.provide(change, policy), lane.entry::storeInferred);
    } finally {
      lane.entry.inferred().discardUnstored(); // The table's other topics share the entry.
    }
  }

  private Lane open(String topic, WritePolicy policy) {
    TopicConfig config = policy.config();
    MappingSettings settings = config.mapping();
    familyProvisioner.refresh().stream()
        .flatMap(
            described ->
                SinkConfigWarnings.of(described, config, policy.guard().guardsAll()).stream())
        .filter(warnings::add)
        .forEach(warning -> log.warn("{}", warning));
    CatalogWriter entry =
        entries.computeIfAbsent(
            List.of(settings.catalogTable(), settings.name()),
            unused -> new CatalogWriter(catalogs.apply(settings), table, settings.name()));
    TableMapping mapping = entry.declare(config, topic);
    RecordTranslator translator =
        new RecordTranslator(
            config,
            mapping,
            entry.inferred(),
            cellLimit,
            moves.computeIfAbsent(
                catalogs.apply(settings), catalog -> new CatalogMoves(catalog, table)));
    translator
        .families()
        .forEach(family -> familyProvisioner.require(family.getBytes(UTF_8), policy));
    if (mapping.mapping().at(Place.Role.TIMESTAMP).isPresent()) {
      familyProvisioner.lookForGuard(policy);
    }
    LoopGuard loops =
        new LoopGuard(
            config.loops(),
            () -> TableId.of(client.clusterId(), table),
            inflow -> catalogs.apply(settings).note(table, inflow));
    return new Lane(translator, entry, loops);
  }

  /** A dry run, as nothing may be inferred for the catalog before the table exists. */
  private NewTableSpec spec(
      TableProvisioner.Missing missing, List<RoutedRecord> first, WritePolicy policy) {
    TopicConfig config = policy.config();
    TableMapping mapping =
        config.tableMapping(
            missing.entries().getOrDefault(config.mapping().name(), CatalogEntry.EMPTY).declared(),
            first.get(0).record().topic());
    RecordTranslator trial =
        new RecordTranslator(config, mapping, new InferredTypes(CatalogEntry.EMPTY), cellLimit);
    List<RowChange> sample = new ArrayList<>(trial.translate(first.get(0)));
    for (RoutedRecord routed : first.subList(1, first.size())) {
      try {
        sample.addAll(trial.translate(routed));
      } catch (BadRecord | FatalRecord e) {
        break; // It is reported when its turn comes.
      }
    }
    return new NewTableSpec(policy, mapping, trial.families(), sample);
  }
}
