package io.hbaseconnect.sink.bulk;

import com.google.common.collect.Maps;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotEnabledException;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;
import org.apache.hadoop.hbase.tool.BulkLoadHFilesTool;
import org.apache.hadoop.hbase.tool.LoadIncrementalHFiles;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.Pair;
import org.apache.hbase.thirdparty.com.google.common.collect.Multimap;
import org.jspecify.annotations.Nullable;

/**
 * HBase's loader, less two habits. It passes over a file that has vanished, as when a region server
 * dies while it takes the file. And it logs the first and last key of each file that it looks into.
 */
final class StrictLoadTool extends BulkLoadHFilesTool {
  /** A server that copies a file answers only when it has done so. */
  private static final int LEAST_CALL_MILLIS = 120_000;

  private final FileSystem files;
  private final TableDescriptor format;
  private final Map<String, RegionFiles.Written> written;
  private final BooleanSupplier cancelled;
  private volatile boolean incomplete;

  /** The format is that of the files, which the halves of one that is cut must have too. */
  StrictLoadTool(
      Configuration settings,
      FileSystem files,
      TableDescriptor format,
      List<RegionFiles.Written> written,
      BooleanSupplier cancelled) {
    super(adapt(settings, files));
    this.files = files;
    this.format = format;
    this.cancelled = cancelled;
    this.written = Maps.uniqueIndex(written, file -> file.path().getName());
  }

  /**
   * The servers move the files, unless they are to copy them. Throws a {@link
   * CancellationException} if a region was left out.
   */
  void load(boolean copy) throws IOException {
    TableName table = format.getTableName();
    getConf().setBoolean(BulkLoadHFiles.ALWAYS_COPY_FILES, copy);
    Map<byte[], List<Path>> byFamily = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    written
        .values()
        .forEach(
            file ->
                byFamily
                    .computeIfAbsent(file.family(), family -> new ArrayList<>())
                    .add(file.path()));
    try {
      bulkLoad(table, byFamily);
    } catch (TableNotFoundException e) {
      // It says so of a table that is disabled, too. The next attempt finds out which it is.
      throw new TableNotEnabledException(table);
    }
    if (incomplete) {
      throw new CancellationException();
    }
  }

  /**
   * The files of a cancelled load could land after later writes. To throw here would end {@link
   * #load} without waiting for the calls that are under way.
   */
  @Override
  @SuppressWarnings("deprecation") // The method that is overridden.
  protected List<LoadIncrementalHFiles.LoadQueueItem> tryAtomicRegionLoad(
      Connection hbase,
      TableName table,
      byte[] start,
      Collection<LoadIncrementalHFiles.LoadQueueItem> items,
      boolean copy)
      throws IOException {
    if (cancelled.getAsBoolean()) {
      incomplete = true;
      return List.of();
    }
    return super.tryAtomicRegionLoad(hbase, table, start, items, copy);
  }

  /** Only a file whose region has changed is looked into, and cut. */
  @Override
  @SuppressWarnings("deprecation") // The types of the method that is overridden.
  protected @Nullable Pair<List<LoadIncrementalHFiles.LoadQueueItem>, String> groupOrSplit(
      Multimap<ByteBuffer, LoadIncrementalHFiles.LoadQueueItem> byRegion,
      LoadIncrementalHFiles.LoadQueueItem item,
      Table table,
      Pair<byte[][], byte[][]> bounds)
      throws IOException {
    RegionFiles.Written file = written.get(item.getFilePath().getName());
    int region =
        file == null
            ? -1
            : Arrays.binarySearch(bounds.getFirst(), file.start(), Bytes.BYTES_COMPARATOR);
    if (file != null
        && region >= 0
        && Arrays.equals(bounds.getSecond()[region], file.stop())
        && files.exists(file.path())) {
      byRegion.put(ByteBuffer.wrap(file.start()), item);
      return null;
    }
    Pair<List<LoadIncrementalHFiles.LoadQueueItem>, String> halves =
        super.groupOrSplit(byRegion, item, new Described(table, format), bounds);
    if (halves != null && halves.getSecond() != null) {
      throw new FileNotFoundException(halves.getSecond());
    }
    return halves;
  }

  /** The loader takes the default file system for the cluster's. */
  private static Configuration adapt(Configuration settings, FileSystem files) {
    Configuration own = new Configuration(settings);
    FileSystem.setDefaultUri(own, files.getUri());
    own.setInt(
        HConstants.HBASE_RPC_TIMEOUT_KEY,
        Math.max(LEAST_CALL_MILLIS, own.getInt(HConstants.HBASE_RPC_TIMEOUT_KEY, 0)));
    return own;
  }

  /** All that the loader asks of a table when it cuts a file. */
  private record Described(Table table, TableDescriptor format) implements Table {
    @Override
    public TableName getName() {
      return table.getName();
    }

    @Override
    public Configuration getConfiguration() {
      return table.getConfiguration();
    }

    @Override
    public TableDescriptor getDescriptor() {
      return format;
    }

    @Override
    public RegionLocator getRegionLocator() throws IOException {
      return table.getRegionLocator();
    }
  }
}
