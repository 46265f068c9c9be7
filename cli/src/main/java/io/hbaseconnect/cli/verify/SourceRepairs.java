package io.hbaseconnect.cli.verify;

import io.hbaseconnect.cli.command.Progress;
import io.hbaseconnect.cli.command.Words;
import io.hbaseconnect.source.feed.resend.ResendRequest;
import io.hbaseconnect.source.inspect.RunningSource;
import io.hbaseconnect.source.state.StateKey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.hadoop.hbase.TableName;

/** Gathers keys, and has the running source send them again. */
final class SourceRepairs {
  private static final int KEYS_PER_REQUEST = 10_000;
  private static final int BYTES_PER_REQUEST = 1 << 20;

  private final RunningSource source;
  private final Progress progress;
  private final Map<TableName, SortedSet<StateKey>> waiting = new HashMap<>();
  private int keys;
  private int bytes;

  SourceRepairs(RunningSource source, Progress progress) {
    this.source = source;
    this.progress = progress;
  }

  void add(TableName table, StateKey key) throws InterruptedException {
    waiting.computeIfAbsent(table, unused -> new TreeSet<>()).add(key);
    bytes += key.length();
    if (++keys == KEYS_PER_REQUEST || bytes >= BYTES_PER_REQUEST) {
      finish();
    }
  }

  /** Returns once Kafka has the records. */
  void finish() throws InterruptedException {
    for (Map.Entry<TableName, SortedSet<StateKey>> table : waiting.entrySet()) {
      progress.begin(
          "Having the source send "
              + Words.count(table.getValue().size(), "row")
              + " of table "
              + table.getKey()
              + ".");
      source.resend(
          table.getKey(),
          new ResendRequest(List.copyOf(table.getValue()), List.of()),
          () -> progress.tell(() -> "Waiting for the source."));
    }
    waiting.clear();
    keys = 0;
    bytes = 0;
  }
}
