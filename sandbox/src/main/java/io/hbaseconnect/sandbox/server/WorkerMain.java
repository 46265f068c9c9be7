package io.hbaseconnect.sandbox.server;

import java.lang.reflect.Field;

/**
 * Runs Connect's main class without Jetty's shutdown hook, so that SIGTERM always ends a worker.
 *
 * <p>Both that hook and Connect's stop the REST server. When Jetty's comes second, it destroys the
 * half-stopped server, and Connect's waits for ever for a thread pool that nothing will stop.
 *
 * <p>It runs on the worker's class path, so it can use nothing but the JDK.
 */
public final class WorkerMain {
  private WorkerMain() {}

  public static void main(String[] arguments) throws ReflectiveOperationException {
    // Connect has no setting for it, but Jetty adds no hook while it believes that it has one.
    Class<?> hook = Class.forName("org.eclipse.jetty.util.thread.ShutdownThread");
    Field added = hook.getDeclaredField("_hooked");
    added.setAccessible(true);
    added.setBoolean(hook.getMethod("getInstance").invoke(null), true);
    Tether.runMain(arguments);
  }
}
