package io.hbaseconnect.sandbox.server;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;
import org.apache.hadoop.hbase.util.Pair;
import org.apache.hadoop.hbase.wal.WALEdit;

/** A table's coprocessor that delays writes, as the files in a folder say. */
@SuppressWarnings("deprecation") // Every version of HBase calls these hooks.
public final class WriteGate implements RegionCoprocessor, RegionObserver {
  /** Only a server can load the class. */
  public static final String CLASS = "io.hbaseconnect.sandbox.server.WriteGate";

  /** The table's attribute that names the folder. */
  public static final String FOLDER = "write.gate.folder";

  /** The next call with a put renames this file to {@value #HOLDING}, and waits until that goes. */
  public static final String HOLD_NEXT = "hold-next";

  public static final String HOLDING = "holding";

  /** While this file is there, the answer to an append takes most of a second. */
  public static final String SLOW_APPENDS = "slow-appends";

  /** As {@value #HOLD_NEXT}, for a bulk load that the server has not yet looked at. */
  public static final String HOLD_NEXT_LOAD = "hold-next-load";

  /** The same, for one whose files it has moved out of the staging directory. */
  public static final String HOLD_NEXT_FILE = "hold-next-file";

  /** While this file is there, the table's first region refuses the files of a bulk load. */
  public static final String REFUSE_FILES = "refuse-files";

  @Override
  public Optional<RegionObserver> getRegionObserver() {
    return Optional.of(this);
  }

  @Override
  public void prePut(
      ObserverContext<RegionCoprocessorEnvironment> context,
      Put put,
      WALEdit edit,
      Durability durability) {
    hold(context, HOLD_NEXT);
  }

  @Override
  public void preBulkLoadHFile(
      ObserverContext<RegionCoprocessorEnvironment> context, List<Pair<byte[], String>> files) {
    hold(context, HOLD_NEXT_LOAD);
  }

  @Override
  public void preCommitStoreFile(
      ObserverContext<RegionCoprocessorEnvironment> context,
      byte[] family,
      List<Pair<Path, Path>> files)
      throws IOException {
    hold(context, HOLD_NEXT_FILE);
    if (file(context, REFUSE_FILES).exists()
        && context.getEnvironment().getRegionInfo().getStartKey().length == 0) {
      throw new IOException("The gate refuses files.");
    }
  }

  @Override
  public Result postAppend(
      ObserverContext<RegionCoprocessorEnvironment> context, Append append, Result result) {
    long end = System.nanoTime() + MILLISECONDS.toNanos(700);
    while (file(context, SLOW_APPENDS).exists() && System.nanoTime() - end < 0) {
      LockSupport.parkNanos(MILLISECONDS.toNanos(20));
    }
    return result;
  }

  private static void hold(ObserverContext<RegionCoprocessorEnvironment> context, String order) {
    File holding = file(context, HOLDING);
    if (file(context, order).renameTo(holding)) {
      while (holding.exists()) {
        LockSupport.parkNanos(MILLISECONDS.toNanos(20));
      }
    }
  }

  private static File file(ObserverContext<RegionCoprocessorEnvironment> context, String name) {
    return new File(
        context.getEnvironment().getRegion().getTableDescriptor().getValue(FOLDER), name);
  }
}
