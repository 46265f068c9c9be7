package io.hbaseconnect.source.inspect;

import com.google.common.base.Stopwatch;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.source.config.ReadSettings;
import io.hbaseconnect.source.config.SourceConfig;
import io.hbaseconnect.source.feed.resend.ResendQueue;
import io.hbaseconnect.source.feed.resend.ResendRequest;
import io.hbaseconnect.source.read.ClusterClock;
import io.hbaseconnect.source.state.StateRows;
import io.hbaseconnect.source.state.TaskReport;
import io.hbaseconnect.source.store.StateTable;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.hbase.TableName;
import org.apache.kafka.connect.errors.ConnectException;

/** The tasks of one connector, as they show in the state table. */
public final class RunningSource {

  private static final Duration PAUSE = Duration.ofMillis(250);

  /** A rebalance or a restart ends within this time. */
  private static final Duration ABSENCE = Duration.ofMinutes(1);

  private final SourceConfig config;
  private final StateTable state;
  private final ClusterClock clock;
  private final boolean hasState;

  public RunningSource(HBaseClient client, SourceConfig config) {
    this.config = config;
    state = new StateTable(client, config.stateTable());
    clock = ClusterClock.of(client);
    hasState = state.exists();
  }

  /** A time that every region server's clock has reached. */
  public long serverMillis() {
    return clock.millis();
  }

  /** A time that no region server's clock has passed. */
  public long latestMillis() {
    return clock.latestMillis();
  }

  /** Those of the tasks that run. A source that does not reconcile has none. */
  public List<TaskReport> reports(TableName table) {
    return hasState && config.table(table).reading().reconciles()
        ? TaskReport.readFresh(state, rows(table), clock.millis())
        : List.of();
  }

  /**
   * The time up to which Kafka has a table's changes. Nothing unless each key has a running task.
   */
  public OptionalLong deliveredUpTo(TableName table) {
    return TaskReport.deliveredUpTo(reports(table));
  }

  /** Throws unless {@link #resend} can work. */
  public void requireRunning(TableName table) {
    if (!config.table(table).reading().reconciles()) {
      throw new ConnectException(
          "A source takes requests through its state table, which it does not use with "
              + ReadSettings.RECONCILE
              + "=false, "
              + ReadSettings.MODE
              + "=once or a "
              + ReadSettings.TIME_END
              + ". Reset its offsets to have all rows sent again.");
    } else if (deliveredUpTo(table).isEmpty()) {
      throw new ConnectException(
          "No connector with the name \""
              + config.connectorName()
              + "\" is reading table "
              + table
              + ". Check the config's name, and start the connector or restart its failed tasks.");
    }
  }

  /**
   * Has the tasks send rows again, and returns once Kafka has them.
   *
   * @param whileWaiting runs a few times a second
   */
  public void resend(TableName table, ResendRequest request, Runnable whileWaiting)
      throws InterruptedException {
    ResendQueue queue = new ResendQueue(state, rows(table));
    ResendQueue.Queued queued =
        queue.add(request, clock.millis(), ThreadLocalRandom.current().nextLong());
    Stopwatch absent = Stopwatch.createStarted();
    while (!isServed(queued, reports(table))) {
      if (deliveredUpTo(table).isPresent()) {
        absent.reset().start();
      } else if (absent.elapsed().compareTo(ABSENCE) > 0) {
        throw new ConnectException(
            "The source has stopped before it had sent the rows of table "
                + table
                + ". It sends them when it runs again.");
      }
      whileWaiting.run();
      Thread.sleep(PAUSE.toMillis());
      queued =
          queue
              .reread(queued)
              .orElseThrow(
                  () ->
                      new ConnectException(
                          "The source's state has been removed, and the request with it."));
    }
    queue.remove(queued);
  }

  /**
   * A connector of the same name in another Connect cluster serves the request too, and for its own
   * topic.
   */
  private static boolean isServed(ResendQueue.Queued queued, List<TaskReport> reports) {
    return queued.isServed()
        && reports.stream().allMatch(report -> queued.isServed(report.split(), report.ids()));
  }

  private StateRows rows(TableName table) {
    return StateRows.of(config, table);
  }
}
