package io.hbaseconnect.sink.bulk;

import static java.util.Objects.requireNonNull;

import com.google.common.io.Closer;
import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.sink.config.BulkLoadConfig;
import io.hbaseconnect.sink.sort.CellResolver;
import io.hbaseconnect.sink.sort.StagedCell;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ClusterStorageCapacityExceededException;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.SecureBulkLoadClient;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.RetriableException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes and loads files as the connector's user. Calls wait, and throw {@link HBaseFailure}. */
public final class BulkLoader implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(BulkLoader.class);

  private final BulkLoadConfig config;
  private final String connector;
  private final int task;
  private final HBaseClient client;
  private final Configuration settings;
  private volatile @Nullable UserGroupInformation user;
  private volatile boolean copy;

  /** The folders of loads. One outlasts its load if the file system is away when that ends. */
  private final List<Path> folders = new ArrayList<>();

  private interface Work<T> {
    T run(StagingDirectory staging) throws IOException;
  }

  public BulkLoader(BulkLoadConfig config, String connector, int task, HBaseClient client) {
    this.config = config;
    this.connector = connector;
    this.task = task;
    this.client = client;
    settings = client.settings().configuration();
    // A file system that is away must not hold a call for longer than HBase may.
    settings.setInt("ipc.client.connect.max.retries", 1);
    settings.setInt("ipc.client.connect.max.retries.on.timeouts", 1);
  }

  /**
   * Throws an {@link InvalidSetting} unless files can be written for these tables, and be taken by
   * the servers.
   */
  public void check(List<TableName> tables) {
    tables.stream()
        .flatMap(table -> client.describe(table).flatMap(RegionFiles::obstacle).stream())
        .findFirst()
        .ifPresent(
            obstacle -> {
              throw new InvalidSetting(BulkLoadConfig.ENABLED, obstacle + " Drop bulk loading.");
            });
    try {
      requireStaging(tables.stream().findFirst());
    } catch (HBaseFailure e) {
      throw new InvalidSetting(
          BulkLoadConfig.STAGING_DIRECTORY,
          e.getMessage()
              + ". The connector's user must be able to write in "
              + config.stagingDirectory()
              + ", and needs the right to create (C) on the table.");
    }
  }

  /**
   * Throws an {@link InvalidSetting} for a directory that the user cannot write or the servers
   * cannot see.
   */
  void requireStaging(Optional<TableName> table) {
    asUser(
        "use the staging directory",
        staging -> {
          staging.files().delete(staging.newFolder(), true);
          requireServersFileSystem(staging.files(), table);
          return staging;
        });
  }

  void removeLeftovers() {
    asUser(
        "clean the staging directory",
        staging -> {
          staging.removeLeftovers();
          return staging;
        });
  }

  /**
   * Loading the same cells at the same times again changes nothing, so a load that has failed can
   * be repeated. Returns the number of files.
   */
  int load(
      TableName table,
      Iterator<StagedCell> cells,
      CellResolver.Times times,
      Predicate<ColumnFamilyDescriptor> holdsData,
      BooleanSupplier cancelled) {
    return asUser(
        "bulk-load table " + table,
        staging -> {
          TableDescriptor descriptor =
              RegionFiles.withUsableCodecs(
                  client.call(
                      "describe table " + table, hbase -> hbase.getAdmin().getDescriptor(table)));
          byte[][] starts =
              client
                  .call(
                      "list the regions of table " + table,
                      hbase -> hbase.getAdmin().getRegions(table))
                  .stream()
                  .map(RegionInfo::getStartKey)
                  .sorted(Bytes.BYTES_COMPARATOR)
                  .toArray(byte[][]::new);
          removeFolders(staging);
          Path folder = staging.newFolder();
          folders.add(folder);
          try (Closer closer = Closer.create()) {
            closer.register(() -> removeFolders(staging));
            RegionFiles files =
                new RegionFiles(settings, staging.files(), folder, descriptor, starts);
            try (files) {
              new CellResolver(
                      Arrays.stream(descriptor.getColumnFamilies()).filter(holdsData).toList(),
                      times,
                      files::append)
                  .resolve(cells);
            }
            if (!files.written().isEmpty()) {
              hand(
                  new StrictLoadTool(
                      settings, staging.files(), descriptor, files.written(), cancelled),
                  table);
            }

            return files.written().size();
          }
        });
  }

  /** Copying is slower, and has not helped a load that is given up. */
  void preferMoving() {
    copy = false;
  }

  /**
   * Hadoop keeps a file system for each user. One that has logged in belongs to this task alone.
   */
  @Override
  public void close() {
    UserGroupInformation known = user;
    try {
      if (known != null && known.isFromKeytab()) {
        FileSystem.closeAllForUGI(known);
      }
    } catch (IOException e) {
      log.warn("The file system of the staging directory did not close cleanly.", e);
    }
  }

  private void removeFolders(StagingDirectory staging) throws IOException {
    for (Path folder : folders) {
      staging.files().delete(folder, true);
    }
    folders.clear();
  }

  /**
   * A server that cannot take a file tells only its own log why. One cause is that it cannot move
   * the file, as into or out of an encryption zone, so after a refusal it is asked to copy.
   */
  private void hand(StrictLoadTool tool, TableName table) throws IOException {
    try {
      tool.load(copy);
    } catch (IOException e) {
      if (!String.valueOf(e.getMessage()).startsWith("Retry attempted")) {
        throw e;
      }
      copy = true;
      throw new RetriableException(
          "The region servers refuse the files for table "
              + table
              + ". Their logs say why, under \"Failed to complete bulk load\".");
    }
  }

  /**
   * Asked to prepare a load, a region server makes an empty folder on its own file system, and
   * names it. It copies files from any other file system, but for a worker's own disk.
   */
  private void requireServersFileSystem(FileSystem files, Optional<TableName> table)
      throws IOException {
    try (Connection hbase = ConnectionFactory.createConnection(settings, client.user());
        Table probed = hbase.getTable(table.orElse(TableName.META_TABLE_NAME))) {
      SecureBulkLoadClient loads = new SecureBulkLoadClient(settings, probed);
      String theirs = loads.prepareBulkLoad(hbase);
      try (Closer closer = Closer.create()) {
        closer.register(() -> loads.cleanupBulkLoad(hbase, theirs));
        URI folder = new Path(theirs).toUri();
        if (files.getUri().getScheme().equals("file") && !isVisible(files, folder)) {
          throw new InvalidSetting(
              BulkLoadConfig.STAGING_DIRECTORY,
              "The region servers cannot read "
                  + files.makeQualified(new Path(config.stagingDirectory()))
                  + ". Choose a directory on HDFS or on their file system, which is "
                  + new Path(folder.getScheme(), folder.getAuthority(), "/")
                  + ".");
        }
      }
    } catch (IOException e) {
      // Without the table the user needs no such right yet, and the task checks again.
      if (table.isPresent() || !HBaseFailure.of("prepare a bulk load", e).isDenied()) {
        throw e;
      }
    }
  }

  /** A user who may not look into HBase's root has at least found it. */
  private static boolean isVisible(FileSystem files, URI folder) throws IOException {
    try {
      return files.getScheme().equals(folder.getScheme())
          && files.exists(new Path(folder.getPath()));
    } catch (AccessControlException e) {
      return true;
    }
  }

  /** These come from a file system, so their messages name no row. HBase's are of a subclass. */
  private static boolean isOfStaging(Throwable failure) {
    return failure instanceof AccessControlException
        || failure instanceof ParentNotDirectoryException
        || failure instanceof FileAlreadyExistsException
        || failure instanceof IllegalArgumentException
        || failure instanceof ClusterStorageCapacityExceededException
        || failure instanceof FSError
        || failure.getClass() == RemoteException.class;
  }

  private <T> T asUser(String action, Work<T> work) {
    UserGroupInformation current = client.user().getUGI();
    user = current;
    try {
      return current.doAs(
          (PrivilegedExceptionAction<T>)
              () -> work.run(new StagingDirectory(config, connector, task, settings)));
    } catch (IOException | UncheckedIOException | IllegalArgumentException | FSError e) {
      Throwable failure = e instanceof UncheckedIOException ? requireNonNull(e.getCause()) : e;
      if (!isOfStaging(failure)) {
        throw HBaseFailure.of(action, failure);
      }
      throw new InvalidSetting(
          BulkLoadConfig.STAGING_DIRECTORY,
          "The connector cannot write in "
              + config.stagingDirectory()
              + ", where it needs rights and room. "
              + String.valueOf(failure.getMessage()).lines().findFirst().orElse(""));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ConnectException("Interrupted while waiting to " + action + ".", e);
    }
  }
}
