package io.hbaseconnect.common;

import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import java.util.concurrent.ThreadFactory;
import org.slf4j.MDC;

/** The threads that a connector or a task starts for itself. */
public final class ConnectorThreads {
  private ConnectorThreads() {}

  public static ThreadFactory source(String name) {
    return named("hbase-source-" + name);
  }

  public static ThreadFactory sink(String name) {
    return named("hbase-sink-" + name);
  }

  /**
   * Daemon threads with the plugin's class loader, which log under the calling thread's connector.
   */
  private static ThreadFactory named(String name) {
    Map<String, String> context = requireNonNullElse(MDC.getCopyOfContextMap(), Map.of());
    return work -> {
      Thread thread =
          new Thread(
              () -> {
                MDC.setContextMap(context);
                work.run();
              },
              name);
      thread.setDaemon(true);
      thread.setContextClassLoader(ConnectorThreads.class.getClassLoader());
      return thread;
    };
  }
}
