package io.hbaseconnect.source.send;

import io.hbaseconnect.source.config.SourceConfig;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.SourcePartition;
import java.time.InstantSource;
import java.util.Optional;

/** Decides when a split sends a {@link Heartbeat}. */
public final class Heartbeats {
  private final SourceConfig config;
  private final SourcePartition slot;
  private final KeyRange split;
  private final InstantSource clock;
  private long done;
  private long sentAt;

  /** The first one comes once the watermark is past {@code done}. */
  public Heartbeats(
      SourceConfig config, SourcePartition slot, KeyRange split, long done, InstantSource clock) {
    this.config = config;
    this.slot = slot;
    this.split = split;
    this.done = done;
    this.clock = clock;
  }

  Optional<Heartbeat> due(long watermark, boolean isLast) {
    Optional<String> topic = config.heartbeatTopic();
    if (topic.isEmpty()
        || watermark <= done
        || (!isLast && clock.millis() - sentAt < config.heartbeatIntervalMillis())) {
      return Optional.empty();
    }
    done = watermark;
    sentAt = clock.millis();
    return Optional.of(new Heartbeat(topic.get(), config.connectorName(), slot, split, done));
  }
}
