package io.hbaseconnect.cli.command;

import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A converter, transform, predicate or config provider. A worker calls it under its own loader. */
public record Plugin<T>(T instance) {
  public <R extends @Nullable Object> R call(Function<T, R> call) {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(instance.getClass().getClassLoader());
    try {
      return call.apply(instance);
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  public void run(Consumer<T> call) {
    call(
        own -> {
          call.accept(own);
          return own;
        });
  }

  /** Whether it is Kafka's or ours, so that its ways are known. */
  public boolean isBundled() {
    return Plugins.isBundled(instance.getClass().getName());
  }
}
