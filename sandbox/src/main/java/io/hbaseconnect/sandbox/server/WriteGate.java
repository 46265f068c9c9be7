package io.hbaseconnect.sandbox.server;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.File;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;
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
    File holding = file(context, HOLDING);
    if (file(context, HOLD_NEXT).renameTo(holding)) {
      while (holding.exists()) {
        LockSupport.parkNanos(MILLISECONDS.toNanos(20));
      }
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

  private static File file(ObserverContext<RegionCoprocessorEnvironment> context, String name) {
    return new File(
        context.getEnvironment().getRegion().getTableDescriptor().getValue(FOLDER), name);
  }
}
