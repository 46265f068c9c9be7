package io.hbaseconnect.e2e.endurance;

import static io.hbaseconnect.sandbox.SandboxException.perform;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** Steps that repeat until it is closed. Closing waits for each, and throws what one has thrown. */
final class Traffic implements AutoCloseable {
  private final CountDownLatch closed = new CountDownLatch(1);
  private final List<Future<?>> loops = new ArrayList<>();

  void repeat(Duration pause, Runnable step) {
    FutureTask<Boolean> loop =
        new FutureTask<>(
            () -> {
              do {
                step.run();
              } while (!closed.await(pause.toMillis(), TimeUnit.MILLISECONDS));
              return true;
            });
    loops.add(loop);
    new Thread(loop, "traffic").start();
  }

  @Override
  public void close() {
    closed.countDown();
    loops.forEach(loop -> perform("keep up the traffic", loop::get));
  }
}
