package io.hbaseconnect.sink.bulk;

import static java.util.Objects.requireNonNull;

import com.google.common.io.Closer;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.CompoundConfiguration;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.io.compress.Compression.Algorithm;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.io.hfile.HFileContext;
import org.apache.hadoop.hbase.io.hfile.HFileContextBuilder;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.regionserver.StoreFileWriter;
import org.apache.hadoop.hbase.regionserver.StoreUtils;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.CompressionTest;
import org.jspecify.annotations.Nullable;

/**
 * Writes cells into one HFile for each region and family, with the family's own settings. Rows come
 * in order.
 */
final class RegionFiles implements Closeable {
  /**
   * The server checks the bits for HBase's user, who on some file systems is not the owner. The
   * folder above is private.
   */
  private static final FsPermission OPEN = new FsPermission((short) 0666);

  private final Configuration settings;
  private final FileSystem files;
  private final Path folder;
  private final TableDescriptor table;
  private final Deque<byte[]> laterStarts;
  private final NavigableMap<byte[], StoreFileWriter> open = new TreeMap<>(Bytes.BYTES_COMPARATOR);
  private final List<Written> written = new ArrayList<>();
  private byte[] start = {};
  private byte[] lastFamily = {};
  private @Nullable StoreFileWriter lastFile;

  /** A file, with the keys of the region that it is for. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and its bytes never changed.
  record Written(Path path, byte[] family, byte[] start, byte[] stop) {}

  RegionFiles(
      Configuration settings,
      FileSystem files,
      Path folder,
      TableDescriptor table,
      byte[][] regionStarts) {
    this.settings = settings;
    this.files = files;
    this.folder = folder;
    this.table = table;
    laterStarts = new ArrayDeque<>(List.of(regionStarts));
  }

  /** Why files for this table cannot be written here, if they cannot. */
  static Optional<String> obstacle(TableDescriptor table) {
    return Arrays.stream(table.getColumnFamilies())
        .filter(family -> family.getEncryptionType() != null)
        .findFirst()
        .map(
            family ->
                "Family %s of table %s is encrypted, and only the servers have its key."
                    .formatted(family.getNameAsString(), table.getTableName()));
  }

  /**
   * The table with GZ in place of each codec that cannot be used here. A file names its own codec,
   * and its first compaction gives it the family's.
   */
  static TableDescriptor withUsableCodecs(TableDescriptor table) {
    TableDescriptorBuilder usable = TableDescriptorBuilder.newBuilder(table);
    for (ColumnFamilyDescriptor family : table.getColumnFamilies()) {
      if (!isUsable(family.getCompressionType())) {
        usable.modifyColumnFamily(
            ColumnFamilyDescriptorBuilder.newBuilder(family)
                .setCompressionType(Algorithm.GZ)
                .build());
      }
    }
    return usable.build();
  }

  /** ZSTD has two codecs that cannot read each other, and the servers do not tell theirs. */
  private static boolean isUsable(Algorithm codec) {
    try {
      if (codec != Algorithm.ZSTD) {
        CompressionTest.testCompression(codec);
      }
      return codec != Algorithm.ZSTD;
    } catch (IOException lacking) {
      return false;
    }
  }

  void append(KeyValue cell) {
    try {
      while (!laterStarts.isEmpty()
          && Bytes.compareTo(
                  cell.getRowArray(),
                  cell.getRowOffset(),
                  cell.getRowLength(),
                  laterStarts.getFirst(),
                  0,
                  laterStarts.getFirst().length)
              >= 0) {
        start = laterStarts.removeFirst();
        close();
      }
      if (lastFile == null || !CellUtil.matchingFamily(cell, lastFamily)) {
        lastFamily = CellUtil.cloneFamily(cell);
        lastFile =
            open.containsKey(lastFamily)
                ? requireNonNull(open.get(lastFamily))
                : create(table.getColumnFamily(lastFamily));
      }
      lastFile.append(cell);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** They are whole once this is closed. */
  List<Written> written() {
    return written;
  }

  @Override
  public void close() throws IOException {
    try (Closer closer = Closer.create()) {
      open.values().forEach(file -> closer.register(file::close));
      for (StoreFileWriter file : open.values()) {
        file.appendFileInfo(
            HStoreFile.BULKLOAD_TIME_KEY, Bytes.toBytes(System.currentTimeMillis()));
        file.appendTrackedTimestampsToMetadata();
      }
    } finally {
      open.clear();
      lastFile = null;
    }
  }

  private StoreFileWriter create(ColumnFamilyDescriptor family) throws IOException {
    Configuration own =
        new CompoundConfiguration()
            .add(settings)
            .addStringMap(family.getConfiguration())
            .addBytesMap(family.getValues());
    HFileContext format =
        new HFileContextBuilder()
            .withCompression(family.getCompressionType())
            .withDataBlockEncoding(family.getDataBlockEncoding())
            .withBlockSize(family.getBlocksize())
            .withChecksumType(StoreUtils.getChecksumType(own))
            .withBytesPerCheckSum(StoreUtils.getBytesPerChecksum(own))
            .withTableName(table.getTableName().getName())
            .withColumnFamily(family.getName())
            .build();
    StoreFileWriter file =
        new StoreFileWriter.Builder(own, CacheConfig.DISABLED, files)
            .withOutputDir(new Path(folder, family.getNameAsString()))
            .withBloomType(family.getBloomFilterType())
            .withFileContext(format)
            .build();
    open.put(family.getName(), file);
    files.setPermission(file.getPath(), OPEN);
    written.add(
        new Written(
            file.getPath(),
            family.getName(),
            start,
            laterStarts.isEmpty() ? new byte[0] : laterStarts.getFirst()));
    return file;
  }
}
