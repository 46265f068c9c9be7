package io.hbaseconnect.source.validation;

import com.google.common.collect.Iterables;
import io.hbaseconnect.common.catalog.Catalog;
import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.common.catalog.hive.HCatalog;
import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.common.config.MappingSettings;
import io.hbaseconnect.common.config.Validation;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.common.connection.LiveChecks;
import io.hbaseconnect.common.text.Suggestions;
import io.hbaseconnect.source.assignment.TableDiscovery;
import io.hbaseconnect.source.config.SourceConfig;
import io.hbaseconnect.source.config.TableConfig;
import io.hbaseconnect.source.decode.RowDecoder;
import io.hbaseconnect.source.feed.log.ReplicationScope;
import io.hbaseconnect.source.feed.log.peer.LogChecks;
import io.hbaseconnect.source.feed.log.peer.PeerConfig;
import io.hbaseconnect.source.store.StateTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotEnabledException;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.kafka.common.config.Config;

/** Answers {@code validate}: first what the settings show, then what the cluster does. */
public final class SourceValidator {
  /** A pattern can match more tables than fit into the time for an answer. Tasks check them all. */
  private static final int MOST_MATCHED_TABLES = 50;

  private SourceValidator() {}

  public static Config validate(Map<String, String> given) {
    Validation validation = new Validation(SourceConfig.definition(), given);
    if (validation.passed()) {
      validation.check(
          () -> {
            SourceConfig config = new SourceConfig(HCatalog.resolve(given, SourceConfig.TABLES));
            LiveChecks.run(config.connection(), client -> checkTables(config, client, validation));
          });
    }
    return validation.answer();
  }

  /** The warnings that the connector and the tasks of a valid config would log. */
  public static List<String> warnings(Map<String, String> settings) {
    SourceConfig config = new SourceConfig(settings);
    try (HBaseClient client = HBaseClient.open(config.connection())) {
      List<TableName> tables = TableDiscovery.find(config, client);
      return tables.isEmpty()
          ? List.of(TableDiscovery.NO_MATCH)
          : tables.stream()
              .map(config::table)
              .flatMap(own -> warnings(config, own, client))
              .distinct()
              .toList();
    }
  }

  private static void checkTables(SourceConfig config, HBaseClient client, Validation validation) {
    List<TableName> tables = TableDiscovery.find(config, client);
    config.requireDistinctTopics(tables);
    if (tables.stream().anyMatch(table -> config.table(table).reading().reconciles())
        || (tables.isEmpty() && config.table(TableName.valueOf("table")).reading().reconciles())) {
      validation.check(new StateTable(client, config.stateTable())::requireUsable);
    }
    PeerConfig.of(config)
        .ifPresent(
            peer -> {
              validation.check(() -> LogChecks.requireReachable(peer.log(), client));
              validation.check(
                  () ->
                      LogChecks.requirePeer(
                          peer, tables.stream().filter(config::followsLog).toList(), client));
            });
    boolean listed = !config.listedTables().isEmpty();
    for (TableName table : listed ? tables : Iterables.limit(tables, MOST_MATCHED_TABLES)) {
      if (client.exists(table)) {
        validation.check(
            () -> {
              RowDecoder decoder = config.withTable(table, own -> check(own, client));
              requireReadable(
                  table, decoder, client, listed ? SourceConfig.TABLES : SourceConfig.TABLES_REGEX);
              ColumnGrants.refuse(client, table, config.table(table).reading(), decoder.families());
              if (config.followsLog(table)) {
                ReplicationScope.require(client.describe(table), decoder.families());
              }
              if (!decoder.guessesKey() || hasRows(table, client)) {
                TableChecks.checkConverters(config.table(table), decoder);
              }
            });
      } else if (listed) {
        List<String> names =
            client.call("list the tables", hbase -> hbase.getAdmin().listTableNames()).stream()
                .map(TableName::getNameAsString)
                .toList();
        validation.refuse(
            SourceConfig.TABLES,
            "Table "
                + table
                + " does not exist. Create it, or use "
                + SourceConfig.TABLES_REGEX
                + " to wait for it."
                + Suggestions.hint(table.getNameAsString(), names));
      }
    }
  }

  /**
   * Gets the keys of one row, which needs the same right as a scan; {@code exists} needs more. A
   * disabled table is waited for later.
   */
  private static void requireReadable(
      TableName table, RowDecoder decoder, HBaseClient client, String key) {
    Get probe = new Get(new byte[] {0}).setFilter(new KeyOnlyFilter());
    if (decoder.description().families() != null) {
      decoder.families().forEach(probe::addFamily);
    }
    try {
      client.call("read table " + table, hbase -> hbase.getTable(table).get(probe));
    } catch (HBaseFailure e) {
      if (e.isDenied()) {
        throw new InvalidSetting(
            key,
            "The user may not read table "
                + table
                + ". An administrator allows it with grant '<user>', 'R', '"
                + table
                + "'.");
      } else if (!e.is(TableNotEnabledException.class)) {
        throw e;
      }
    }
  }

  /**
   * The keys of an empty table may get their form from a sink. The task then checks its records.
   */
  private static boolean hasRows(TableName table, HBaseClient client) {
    try {
      return TableChecks.hasRows(client, table);
    } catch (HBaseFailure e) {
      if (e.is(TableNotEnabledException.class)) {
        return false;
      }
      throw e;
    }
  }

  private static RowDecoder check(TableConfig config, HBaseClient client) {
    MappingSettings mapping = config.decoding().mapping();
    CatalogEntry entry =
        new Catalog(client, mapping.catalogTable()).load(config.table(), mapping.name());
    return TableChecks.check(config, entry, client.describe(config.table()));
  }

  private static Stream<String> warnings(SourceConfig config, TableConfig own, HBaseClient client) {
    RowDecoder decoder = check(own, client);
    Optional<TableDescriptor> descriptor = client.describe(own.table());
    return Stream.concat(
        SourceConfigWarnings.of(own, decoder, descriptor).stream(),
        ReplicationScope.problem(own.table(), descriptor, decoder.families())
            .filter(problem -> config.followsLog(own.table()))
            .stream());
  }
}
