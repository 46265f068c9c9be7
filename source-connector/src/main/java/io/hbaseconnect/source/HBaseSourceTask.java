package io.hbaseconnect.source;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.hbaseconnect.common.Version;
import io.hbaseconnect.source.assignment.TableSplit;
import io.hbaseconnect.source.config.SourceConfig;
import io.hbaseconnect.source.offset.SourcePartition;
import io.hbaseconnect.source.offset.StoredOffsets;
import io.hbaseconnect.source.state.Delivery;
import io.hbaseconnect.source.task.ConnectWorker;
import io.hbaseconnect.source.task.InFlightLimit;
import io.hbaseconnect.source.task.TaskReaders;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.jspecify.annotations.Nullable;

/** Reads its splits of the tables, from where the stored offsets of all tasks leave off. */
public final class HBaseSourceTask extends SourceTask {
  private static final String NUMBER = "task.number";
  private static final String SPLITS = "task.shares";
  private static final Duration ROOM_WAIT = Duration.ofMillis(500);
  private static final Duration LONGEST_SILENCE = Duration.ofMinutes(1);

  private final InFlightLimit inFlight = new InFlightLimit(ROOM_WAIT, LONGEST_SILENCE);
  private volatile @Nullable ConnectWorker worker;
  private @Nullable Supplier<TaskReaders> starter;
  private @Nullable TaskReaders readers;

  static Map<String, String> config(
      Map<String, String> settings, int number, List<TableSplit> splits) {
    Map<String, String> config = new HashMap<>(settings);
    config.put(NUMBER, Integer.toString(number));
    config.put(SPLITS, TableSplit.print(splits));
    return config;
  }

  @Override
  public String version() {
    return Version.CURRENT;
  }

  @Override
  public void start(Map<String, String> settings) {
    SourceConfig config = new SourceConfig(settings);
    int number = Integer.parseInt(requireNonNull(settings.get(NUMBER)));
    Map<TableSplit, StoredOffsets> stored =
        stored(TableSplit.parse(requireNonNull(settings.get(SPLITS))));
    ConnectWorker own = new ConnectWorker(settings, number);
    worker = own;
    starter = () -> TaskReaders.resume(config, number, stored, own);
  }

  @Override
  public List<SourceRecord> poll() throws InterruptedException {
    ConnectWorker own = requireNonNull(worker);
    if (own.polled()) {
      // A worker with transactions commits after this, which the journal should know before its
      // recovery.
      return List.of();
    } else if (readers == null) {
      readers = requireNonNull(starter).get();
    }
    // With transactions the answers come on this thread, so a wait for them would be in vain.
    if (own.delivery() == Delivery.PLAIN && !inFlight.awaitRoom()) {
      return List.of();
    }
    List<SourceRecord> records = readers.poll();
    own.took(records);
    inFlight.sent(records.size());
    return records;
  }

  @Override
  public void commitRecord(SourceRecord record, @Nullable RecordMetadata metadata) {
    requireNonNull(worker).answered(record, metadata);
    inFlight.answered();
  }

  @Override
  public void commit() {
    if (worker != null) {
      worker.committed();
    }
  }

  @Override
  public void stop() {
    if (readers != null) {
      if (inFlight.awaitsAnswers()) {
        readers.warnOfLargeRecords();
      }
      readers.close();
    }
  }

  private Map<TableSplit, StoredOffsets> stored(List<TableSplit> splits) {
    Map<Map<String, String>, Map<String, Object>> offsets =
        context
            .offsetStorageReader()
            .offsets(
                splits.stream()
                    .flatMap(split -> SourcePartition.all(split.table()).stream())
                    .map(SourcePartition::partition)
                    .toList());
    return Maps.toMap(splits, split -> StoredOffsets.read(split.table(), offsets));
  }
}
