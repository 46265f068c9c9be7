package io.hbaseconnect.sink.bulk;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.sink.config.BulkLoadConfig;
import java.io.IOException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.AccessControlException;

/**
 * Where one task writes the files of its loads: a folder for each, below one for the connector.
 * Only the connector's user may enter it, as whom the region servers take the files.
 */
final class StagingDirectory {
  private static final FsPermission PRIVATE = new FsPermission((short) 0700);

  /** No load lasts as long, so such a folder is of a task that no longer exists. */
  private static final Duration ABANDONED = Duration.ofDays(1);

  private final FileSystem files;
  private final Path connector;
  private final String prefix;

  StagingDirectory(BulkLoadConfig config, String connectorName, int task, Configuration settings)
      throws IOException {
    Path root = new Path(config.stagingDirectory());
    files = open(root, settings);
    connector =
        files.makeQualified(
            new Path(
                root,
                "connector-"
                    + URLEncoder.encode(connectorName, UTF_8).replace('%', '_').replace('*', '_')));
    prefix = "task-" + task + "-";
  }

  /** Hadoop's defaults name a class for each object store, which is in a jar of its own. */
  private static FileSystem open(Path root, Configuration settings) throws IOException {
    try {
      return root.getFileSystem(settings);
    } catch (UnsupportedFileSystemException | RuntimeException | NoClassDefFoundError e) {
      if (e instanceof UnsupportedFileSystemException
          || Throwables.getRootCause(e) instanceof ClassNotFoundException) {
        throw new InvalidSetting(
            BulkLoadConfig.STAGING_DIRECTORY,
            "The plugin has no driver for "
                + root.toUri().getScheme()
                + "://. Choose a directory on HDFS, from which the region servers copy the files,"
                + " or add Hadoop's jars for that file system to the plugin's lib folder.");
      }
      throw e;
    }
  }

  FileSystem files() {
    return files;
  }

  Path newFolder() throws IOException {
    Path folder = new Path(connector, prefix + UUID.randomUUID());
    if (!files.exists(connector)) {
      files.mkdirs(connector.getParent());
      files.mkdirs(connector, PRIVATE);
    }
    if (!files.mkdirs(folder)) {
      throw new AccessControlException("Cannot create " + folder);
    }
    return folder;
  }

  /** Removes what the task's predecessors have left. One that still runs then fails its load. */
  void removeLeftovers() throws IOException {
    for (FileStatus folder :
        files.exists(connector) ? files.listStatus(connector) : new FileStatus[0]) {
      if (folder.getPath().getName().startsWith(prefix)
          || System.currentTimeMillis() - folder.getModificationTime() > ABANDONED.toMillis()) {
        files.delete(folder.getPath(), true);
      }
    }
  }
}
