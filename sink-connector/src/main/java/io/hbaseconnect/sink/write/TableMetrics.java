package io.hbaseconnect.sink.write;

import io.hbaseconnect.common.metrics.Gauges;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.apache.hadoop.hbase.TableName;

/** The numbers of one task and table. The task's thread writes them, and JMX reads them. */
public final class TableMetrics implements AutoCloseable {
  final AtomicLong applied = new AtomicLong();
  private final AtomicLong bulkLoaded = new AtomicLong();
  private final AtomicLong bulkGathered = new AtomicLong();
  final AtomicLong coalesced = new AtomicLong();
  public final AtomicLong badRecords = new AtomicLong();
  public final AtomicLong noOp = new AtomicLong();
  final AtomicLong guardSkipped = new AtomicLong();
  final AtomicLong checkFailed = new AtomicLong();
  final AtomicLong bufferedBytes = new AtomicLong();
  final AtomicLong writeLatencyMillis = new AtomicLong();

  private final Gauges gauges;

  public TableMetrics(String connector, int task, TableName table, LongSupplier retryingMillis) {
    gauges =
        Gauges.publish(
            "sink",
            connector,
            task,
            table,
            Map.ofEntries(
                Map.entry("applied", applied::get),
                Map.entry("bulk-loaded", bulkLoaded::get),
                Map.entry("bulk-gathered", bulkGathered::get),
                Map.entry("folded", coalesced::get),
                Map.entry("bad-records", badRecords::get),
                Map.entry("no-op", noOp::get),
                Map.entry("guard-skipped", guardSkipped::get),
                Map.entry("check-failed", checkFailed::get),
                Map.entry("buffered-bytes", bufferedBytes::get),
                Map.entry("write-latency-ms", writeLatencyMillis::get),
                Map.entry("retrying-ms", retryingMillis)));
  }

  public void gathered(long changes) {
    bulkGathered.set(changes);
  }

  public void loaded(int changes) {
    applied.addAndGet(changes);
    bulkLoaded.addAndGet(changes);
  }

  @Override
  public void close() {
    gauges.close();
  }
}
