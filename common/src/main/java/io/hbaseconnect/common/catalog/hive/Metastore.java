package io.hbaseconnect.common.catalog.hive;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.common.config.MappingSettings;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TProtocolException;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportException;

/**
 * Hive's metastore, through the generated Thrift client, which unlike Hive's own works with older
 * servers. Calls throw {@link InvalidSetting}.
 */
final class Metastore {
  /** For a call to all the addresses together, which leaves {@code validate} time for HBase. */
  static final Duration LIMIT = Duration.ofSeconds(12);

  private static final int USUAL_PORT = 9083;

  private final List<HostAndPort> addresses;
  private final MetastoreSasl handshake;

  private interface Call<T> {
    T on(ThriftHiveMetastore.Client client) throws TException;
  }

  Metastore(List<String> uris, MetastoreSasl handshake) {
    this.handshake = handshake;
    addresses = uris.stream().map(Metastore::address).toList();
  }

  Optional<Table> find(String database, String name) {
    return call(
        "read the entry " + database + "." + name,
        client -> {
          try {
            return Optional.of(
                client.get_table_req(new GetTableRequest(database, name)).getTable());
          } catch (NoSuchObjectException missing) {
            return Optional.empty();
          }
        });
  }

  boolean hasDatabase(String database) {
    return call("list the databases", client -> client.get_all_databases().contains(database));
  }

  /** Returns the entry as it then stands, which is another's if that one was quicker. */
  Table create(Table table) {
    try {
      return call(
          "register the entry " + table.getDbName() + "." + table.getTableName(),
          client -> {
            client.create_table(table);
            return table;
          });
    } catch (InvalidSetting e) {
      // The loser of a race gets no exception of its own.
      return find(table.getDbName(), table.getTableName()).orElseThrow(() -> e);
    }
  }

  private <T> T call(String action, Call<T> call) {
    int millis = (int) LIMIT.dividedBy(addresses.size()).toMillis();
    List<String> failures = new ArrayList<>();
    for (HostAndPort address : addresses) {
      try (TSocket socket =
          new TSocket(new TConfiguration(), address.getHost(), address.getPort(), millis)) {
        Stopwatch spent = Stopwatch.createStarted();
        socket.open();
        socket.setSocketTimeout((int) Math.max(1, millis - spent.elapsed(MILLISECONDS)));
        TTransport transport = handshake.over(socket, address.getHost());
        return call.on(new ThriftHiveMetastore.Client(new TBinaryProtocol(transport, true, true)));
      } catch (TTransportException | TProtocolException e) {
        failures.add(address + " (" + Throwables.getRootCause(e) + ")");
      } catch (TException e) {
        throw new InvalidSetting(
            MappingSettings.HCATALOG_TABLE,
            "The metastore refuses to "
                + action
                + ": "
                + e.getMessage()
                + ". Check the user's rights.");
      }
    }
    InvalidSetting silence =
        new InvalidSetting(
            MappingSettings.HCATALOG_URIS,
            "No metastore answers at "
                + String.join(", ", failures)
                + ". Check the address. It is the metastore's, usually on port "
                + USUAL_PORT
                + ", and not HiveServer2's. One with Kerberos needs "
                + MetastoreSasl.PRINCIPAL
                + ".");
    silence.initCause(new TTransportException(String.join(", ", failures)));
    throw silence;
  }

  /** Whether no metastore answered, or no KDC for it, which may pass. */
  static boolean isAway(RuntimeException failure) {
    Throwable cause = failure.getCause();
    return failure instanceof InvalidSetting
        && (cause instanceof TTransportException
            || cause instanceof TimeoutException
            || cause instanceof IOException);
  }

  private static HostAndPort address(String uri) {
    String bare = uri.replaceFirst("(?i)^thrift://", "").replaceFirst("/$", "");
    try {
      if (!bare.isEmpty() && !bare.contains("/")) {
        return HostAndPort.fromString(bare).withDefaultPort(USUAL_PORT);
      }
    } catch (IllegalArgumentException e) {
      throw malformed();
    }
    throw malformed();
  }

  private static InvalidSetting malformed() {
    return new InvalidSetting(
        MappingSettings.HCATALOG_URIS,
        "Expected addresses such as thrift://metastore:9083, separated by commas.");
  }
}
