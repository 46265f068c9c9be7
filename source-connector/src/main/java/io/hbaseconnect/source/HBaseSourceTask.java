package io.hbaseconnect.source;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.hbaseconnect.common.Version;
import io.hbaseconnect.common.config.Choices;
import io.hbaseconnect.source.config.SourceConfig;
import io.hbaseconnect.source.progress.Offset;
import io.hbaseconnect.source.progress.Offsets;
import io.hbaseconnect.source.progress.RecordOffset;
import io.hbaseconnect.source.progress.Share;
import io.hbaseconnect.source.progress.Slot;
import io.hbaseconnect.source.scan.Readers;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.hbase.TableName;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads its shares of the tables, from where the stored offsets of all tasks leave off. */
public final class HBaseSourceTask extends SourceTask {
  private static final Logger log = LoggerFactory.getLogger(HBaseSourceTask.class);
  private static final String NUMBER = "task.number";
  private static final String SHARES = "task.shares";
  private static final Duration POLL_WAIT = Duration.ofMillis(500);
  private static final Duration LONGEST_SILENCE = Duration.ofMinutes(1);

  private final Throttle throttle = new Throttle(POLL_WAIT, LONGEST_SILENCE);
  private volatile @Nullable Started started;
  private boolean reading;

  private record Started(
      Map<Share, Map<Integer, Offset>> stored, TransactionProbe probe, Readers readers) {}

  static Map<String, String> config(Map<String, String> settings, int number, List<Share> shares) {
    Map<String, String> config = new HashMap<>(settings);
    config.put(NUMBER, Integer.toString(number));
    config.put(SHARES, Share.print(shares));
    return config;
  }

  @Override
  public String version() {
    return Version.CURRENT;
  }

  @Override
  public void start(Map<String, String> settings) {
    List<Share> shares = Share.parse(requireNonNull(settings.get(SHARES)));
    Map<Map<String, String>, Map<String, Object>> offsets =
        context
            .offsetStorageReader()
            .offsets(
                shares.stream()
                    .flatMap(share -> Slot.all(share.table()).stream())
                    .map(Slot::partition)
                    .toList());
    boolean byInterval =
        Choices.find(
                TransactionBoundary.class, settings.getOrDefault(TRANSACTION_BOUNDARY_CONFIG, ""))
            .equals(Optional.of(TransactionBoundary.INTERVAL));
    if (byInterval) {
      log.info(
          "With {}=interval, reading begins after the worker's first commit.",
          TRANSACTION_BOUNDARY_CONFIG);
    }
    started =
        new Started(
            Maps.toMap(shares, share -> stored(share.table(), offsets)),
            new TransactionProbe(byInterval, POLL_WAIT),
            new Readers(
                new SourceConfig(settings),
                Integer.parseInt(requireNonNull(settings.get(NUMBER)))));
  }

  @Override
  public List<SourceRecord> poll() throws InterruptedException {
    Started task = requireNonNull(started);
    if (!reading) {
      Optional<Boolean> transactional = task.probe().polled();
      transactional.ifPresent(found -> task.readers().resume(task.stored(), found));
      reading = transactional.isPresent();
    }
    if (!reading || !throttle.awaitRoom()) {
      return List.of();
    }
    List<SourceRecord> records = task.readers().poll();
    throttle.sent(records.size());
    return records;
  }

  @Override
  public void commitRecord(SourceRecord record, @Nullable RecordMetadata metadata) {
    throttle.answered();
    if (record.sourceOffset() instanceof RecordOffset offset) {
      offset.answered();
    }
  }

  /** The worker may call this before {@code start}. */
  @Override
  public void commit() {
    Optional.ofNullable(started).ifPresent(task -> task.probe().committed());
  }

  @Override
  public void stop() {
    Optional.ofNullable(started).ifPresent(task -> task.readers().close());
  }

  private static Map<Integer, Offset> stored(
      TableName table, Map<Map<String, String>, Map<String, Object>> offsets) {
    Map<Integer, Offset> stored = new HashMap<>();
    for (Slot slot : Slot.all(table)) {
      Map<String, Object> offset = offsets.get(slot.partition());
      try {
        if (offset != null) {
          stored.put(slot.task(), Offsets.read(offset));
        }
      } catch (IllegalArgumentException e) {
        throw new ConnectException(
            "Cannot resume from the offset for "
                + slot.partition()
                + ". "
                + e.getMessage()
                + " Alter or reset it, or use the plugin that wrote it.",
            e);
      }
    }
    return stored;
  }
}
