package io.hbaseconnect.sandbox.server;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;

/**
 * A table's coprocessor that holds its raw scans, as a large memstore would, while a folder has the
 * file {@value #CLOSED}. Each scan that it holds leaves another file there.
 */
public final class ScanGate implements RegionCoprocessor, RegionObserver {
  /** Only a server can load the class. */
  public static final String CLASS = "io.hbaseconnect.sandbox.server.ScanGate";

  /** The table's attribute that names the folder. */
  public static final String FOLDER = "scan.gate.folder";

  public static final String CLOSED = "closed";

  @Override
  public Optional<RegionObserver> getRegionObserver() {
    return Optional.of(this);
  }

  @Override
  public void preScannerOpen(ObserverContext<RegionCoprocessorEnvironment> context, Scan scan)
      throws IOException {
    Path folder =
        Path.of(context.getEnvironment().getRegion().getTableDescriptor().getValue(FOLDER));
    if (scan.isRaw() && Files.exists(folder.resolve(CLOSED))) {
      Files.createTempFile(folder, "held", "");
      while (Files.exists(folder.resolve(CLOSED))) {
        LockSupport.parkNanos(MILLISECONDS.toNanos(20));
      }
    }
  }
}
