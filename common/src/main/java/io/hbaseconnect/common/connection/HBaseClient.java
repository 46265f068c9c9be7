package io.hbaseconnect.common.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.apache.hadoop.hbase.ClusterMetrics.Option.CLUSTER_ID;

import java.io.IOException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.NamespaceExistException;
import org.apache.hadoop.hbase.TableExistsException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.AsyncAdmin;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.hbase.util.FutureUtils;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A connection to HBase that is made when it is first needed, and again if that failed, so a task
 * can start during an outage. Thread-safe. Work on its futures runs on HBase's network threads, and
 * must neither block nor move to the common pool, which lacks the plugin's class loader.
 */
public final class HBaseClient implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(HBaseClient.class);

  private final ConnectionSettings settings;
  private final LongSupplier patienceNanos;
  private @Nullable CompletableFuture<AsyncConnection> connection;
  private @Nullable User loggedIn;
  private volatile @Nullable User connected;
  private volatile @Nullable String clusterId;
  private boolean closed;

  HBaseClient(ConnectionSettings settings, LongSupplier patienceNanos) {
    this.settings = settings;
    this.patienceNanos = patienceNanos;
  }

  /** For a task: each {@link #call} may last {@link ConnectionSettings#CALL_LIMIT}. */
  public static HBaseClient open(ConnectionSettings settings) {
    return new HBaseClient(settings, ConnectionSettings.CALL_LIMIT::toNanos);
  }

  /** A view of this connection whose calls give up sooner. It needs no closing. */
  public HBaseClient withPatience(Duration patience) {
    HBaseClient view = new HBaseClient(settings, patience::toNanos);
    view.connection = connection();
    return view;
  }

  public ConnectionSettings settings() {
    return settings;
  }

  /** Logs in before the first call, so that a silent KDC is not taken for a silent HBase. */
  synchronized void logIn(Duration limit) {
    settings.login().ifPresent(login -> loggedIn = User.create(login.await(limit)));
  }

  /** The connection, without waiting for it. */
  public synchronized CompletableFuture<AsyncConnection> connection() {
    if (closed) {
      return CompletableFuture.failedFuture(new IOException("The connection is closed."));
    } else if (connection == null || connection.isCompletedExceptionally()) {
      try {
        Authentication.prepareClient();
        connection =
            logIn()
                .thenCompose(
                    user -> {
                      connected = user;
                      return ConnectionFactory.createAsyncConnection(
                          settings.configuration(), user);
                    });
      } catch (RuntimeException e) {
        return CompletableFuture.failedFuture(e);
      }
    }
    return connection;
  }

  /** False if the attempt to connect is still open after this time. Throws if it has failed. */
  boolean connectsWithin(Duration time) {
    long deadline = System.nanoTime() + Math.min(time.toNanos(), patienceNanos.getAsLong());
    try {
      await("connect", connection(), deadline, HBaseFailure::verbatim);
      return true;
    } catch (HBaseFailure e) {
      if (!e.is(TimeoutException.class)) {
        throw e;
      }
      return false;
    }
  }

  /**
   * Makes a call and waits for its result.
   *
   * @param action follows "Cannot" in the message, as in "read table orders"
   * @throws HBaseFailure if it fails or takes too long
   */
  public <T extends @Nullable Object> T call(
      String action, Function<AsyncConnection, CompletableFuture<T>> call) {
    return call(action, call, HBaseFailure::of);
  }

  private <T extends @Nullable Object> T call(
      String action,
      Function<AsyncConnection, CompletableFuture<T>> call,
      BiFunction<String, Throwable, HBaseFailure> sort) {
    long deadline = System.nanoTime() + patienceNanos.getAsLong();
    AsyncConnection ready = await(action, connection(), deadline, HBaseFailure::verbatim);
    return await(action, call.apply(ready), deadline, sort);
  }

  private static <T extends @Nullable Object> T await(
      String action,
      CompletableFuture<T> result,
      long deadline,
      BiFunction<String, Throwable, HBaseFailure> sort) {
    try {
      return result.get(deadline - System.nanoTime(), NANOSECONDS);
    } catch (ExecutionException | TimeoutException e) {
      throw sort.apply(action, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ConnectException("Interrupted while waiting to " + action + ".", e);
    }
  }

  /** Who the connection is made as. It keeps that user's ticket fresh. */
  public User user() {
    return call("connect", hbase -> CompletableFuture.completedFuture(requireNonNull(connected)));
  }

  /**
   * Tells this cluster from others, however it is addressed. The master is asked once. For a user
   * who may not ask, the id is made of the address.
   */
  public String clusterId() {
    String id = clusterId;
    if (id == null) {
      try {
        id =
            call(
                    "ask HBase for its cluster id",
                    hbase -> hbase.getAdmin().getClusterMetrics(EnumSet.of(CLUSTER_ID)))
                .getClusterId();
      } catch (HBaseFailure e) {
        if (!e.isDenied()) {
          throw e;
        }
      }
      id = id != null ? id : UUID.nameUUIDFromBytes(settings.address().getBytes(UTF_8)).toString();
      clusterId = id;
    }
    return id;
  }

  /** Tells whether a table exists. It needs no rights on the table. */
  public boolean exists(TableName table) {
    return call("look for table " + table, hbase -> hbase.getAdmin().tableExists(table));
  }

  /** A table's descriptor, or nothing if the user lacks the right to see it. */
  public Optional<TableDescriptor> describe(TableName table) {
    return describe(
        () -> call("describe table " + table, hbase -> hbase.getAdmin().getDescriptor(table)),
        () -> exists(table));
  }

  /**
   * Ranger hides a table from a user who may not describe it. So a table that exists and yet is not
   * found is asked for once more, as it may just have been created, and then counts as denied.
   */
  static Optional<TableDescriptor> describe(Supplier<TableDescriptor> ask, BooleanSupplier exists) {
    for (int attempt = 0; attempt < 2; attempt++) {
      try {
        return Optional.of(ask.get());
      } catch (HBaseFailure e) {
        if (e.isDenied()) {
          break;
        } else if (!e.is(TableNotFoundException.class) || !exists.getAsBoolean()) {
          throw e;
        }
      }
    }
    return Optional.empty();
  }

  /** Creates a table and its namespace. Another task may be doing the same. */
  public void create(TableDescriptor table, byte[][] splitKeys) {
    TableName name = table.getTableName();
    String namespace = name.getNamespaceAsString();
    if (!call("list the namespaces", hbase -> hbase.getAdmin().listNamespaces())
        .contains(namespace)) {
      unless(
          NamespaceExistException.class,
          "create namespace " + namespace,
          admin -> admin.createNamespace(NamespaceDescriptor.create(namespace).build()));
    }
    unless(
        TableExistsException.class,
        "create table " + name,
        admin ->
            splitKeys.length == 0 ? admin.createTable(table) : admin.createTable(table, splitKeys));
  }

  /** Makes an administrator's call, for which one failure means that it has already been done. */
  public void unless(
      Class<? extends Throwable> done,
      String action,
      Function<AsyncAdmin, CompletableFuture<Void>> call) {
    try {
      call(action, hbase -> call.apply(hbase.getAdmin()), HBaseFailure::verbatim);
    } catch (HBaseFailure e) {
      if (!e.is(done)) {
        throw e;
      }
    }
  }

  /** The connection renews the ticket of a user who has logged in from a keytab. */
  private CompletableFuture<User> logIn() {
    if (loggedIn != null) {
      return CompletableFuture.completedFuture(loggedIn);
    }
    Optional<Login> login = settings.login();
    return login.isPresent()
        ? login.get().begin().thenApply(User::create)
        : CompletableFuture.completedFuture(User.create(Login.processUser(settings.addressKey())));
  }

  /** Closes the connection, or has it closed as soon as an attempt that is under way succeeds. */
  @Override
  public synchronized void close() {
    closed = true;
    if (connection != null) {
      FutureUtils.addListener(
          connection,
          (open, failure) -> {
            try {
              if (open != null) {
                open.close();
              }
            } catch (IOException e) {
              log.warn("The connection to HBase did not close cleanly.", e);
            }
          });
    }
  }
}
