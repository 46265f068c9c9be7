package io.hbaseconnect.sandbox.server;

import org.apache.hadoop.hbase.CoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionServerCoprocessor;
import org.apache.hadoop.hbase.util.EnvironmentEdgeManager;

/** A region server's coprocessor that puts its clock {@value #AHEAD_MILLIS} ms ahead. */
public final class FastClock implements RegionServerCoprocessor {
  /** For {@code hbase.coprocessor.regionserver.classes}. Only a server can load the class. */
  public static final String CLASS = "io.hbaseconnect.sandbox.server.FastClock";

  public static final long AHEAD_MILLIS = 8000;

  @Override
  @SuppressWarnings("rawtypes") // As HBase declares it.
  public void start(CoprocessorEnvironment environment) {
    EnvironmentEdgeManager.injectEdge(() -> System.currentTimeMillis() + AHEAD_MILLIS);
  }
}
