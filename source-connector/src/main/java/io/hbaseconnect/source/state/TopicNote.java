package io.hbaseconnect.source.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import io.hbaseconnect.source.config.Route;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * What one id's entries are about: the route that their records took, and how far that topic had
 * come. Each run of a task writes a note of its own, and the next merges them.
 */
final class TopicNote {
  /** As {@link #shaping}, it matches no config. The id has been left for another. */
  static final String RETIRED = "";

  /** A router can name ever new topics. */
  private static final int MOST_PARTITIONS = 2048;

  /** As in {@link Route}. */
  String routing;

  String shaping;
  String keyConverter;

  /** An entry with a lower sequence says nothing of what the topic holds now. */
  long staleBefore;

  /** The time of the last recreation that another task has told of, and this note has heeded. */
  long heededRecreation;

  /** At most so many keys are owed. */
  long owed;

  /** Whether rows have been sent with guessed types, while the catalog had no entry. */
  boolean guessed;

  @Nullable KeySample sample;

  /** The highest offset that Kafka has given in each partition; -1 if only the topic is known. */
  final Map<TopicPartition, Long> ends = new HashMap<>();

  /** A key that was sent, and a digest of its record's key. */
  record KeySample(StateKey key, long digest) {}

  private TopicNote(String routing, String shaping, String keyConverter) {
    this.routing = routing;
    this.shaping = shaping;
    this.keyConverter = keyConverter;
  }

  static TopicNote of(Route route) {
    TopicNote note = new TopicNote(route.routing(), route.shaping(), route.keyConverter());
    route.topic().ifPresent(topic -> note.ends.put(new TopicPartition(topic, 0), -1L));
    return note;
  }

  /** The notes of an id, as one; nothing if the id is of format version 1. */
  static Optional<TopicNote> merge(List<StateStore.StateCell> cells) {
    return cells.stream().map(cell -> read(cell.value())).reduce(TopicNote::add);
  }

  boolean isFor(Route route) {
    return routing.equals(route.routing()) && shaping.equals(route.shaping());
  }

  Set<String> topics() {
    return ends.keySet().stream().map(TopicPartition::topic).collect(toSet());
  }

  /** Notes a record's place. Returns whether its partition has had that offset before. */
  boolean repeatsOffset(TopicPartition partition, long offset) {
    if (ends.size() >= MOST_PARTITIONS && !ends.containsKey(partition)) {
      ends.keySet().removeIf(other -> !other.topic().equals(partition.topic()));
    }
    Long end = ends.put(partition, offset);
    return end != null && offset >= 0 && offset <= end;
  }

  void forgetEnds() {
    ends.replaceAll((partition, end) -> -1L);
  }

  byte[] write() {
    ByteArrayDataOutput body = ByteStreams.newDataOutput();
    Stream.of(routing, shaping, keyConverter)
        .forEach(text -> StateFormat.putSized(body, text.getBytes(UTF_8)));
    LongStream.of(staleBefore, heededRecreation, owed, sample == null ? 0 : sample.digest)
        .forEach(body::writeLong);
    StateFormat.putSized(body, sample == null ? new byte[0] : sample.key.bytes());
    body.writeBoolean(guessed);
    for (String topic : new TreeSet<>(topics())) {
      Map<Integer, Long> own = new TreeMap<>();
      Maps.filterKeys(ends, partition -> partition.topic().equals(topic))
          .forEach((partition, end) -> own.put(partition.partition(), end));
      StateFormat.putSized(body, topic.getBytes(UTF_8));
      body.writeInt(own.size());
      own.forEach(
          (partition, end) -> {
            body.writeInt(partition);
            body.writeLong(end);
          });
    }
    return StateFormat.seal(StateFormat.WITH_TOPIC, ByteBuffer.wrap(body.toByteArray()));
  }

  static TopicNote read(byte[] value) {
    ByteBuffer body = StateFormat.open(value);
    TopicNote note = new TopicNote(text(body), text(body), text(body));
    note.staleBefore = body.getLong();
    note.heededRecreation = body.getLong();
    note.owed = body.getLong();
    long digest = body.getLong();
    StateKey key = StateFormat.key(body, body.getInt());
    note.sample = key.length() == 0 ? null : new KeySample(key, digest);
    note.guessed = body.get() != 0;
    while (body.hasRemaining()) {
      String topic = text(body);
      for (int left = body.getInt(); left > 0; left--) {
        note.ends.put(new TopicPartition(topic, body.getInt()), body.getLong());
      }
    }
    return note;
  }

  /** A note that has not heard of a recreation has the offsets of the old topic. */
  private TopicNote add(TopicNote other) {
    if (other.staleBefore > staleBefore) {
      return other.add(this);
    }
    other.ends.forEach(
        (partition, end) ->
            ends.merge(partition, other.staleBefore == staleBefore ? end : -1L, Math::max));
    shaping = shaping.equals(other.shaping) && routing.equals(other.routing) ? shaping : RETIRED;
    heededRecreation = Math.max(heededRecreation, other.heededRecreation);
    owed = Math.max(owed, other.owed);
    guessed |= other.guessed && other.staleBefore == staleBefore;
    sample = sample == null ? other.sample : sample;
    return this;
  }

  private static String text(ByteBuffer body) {
    return new String(StateFormat.bytes(body, body.getInt()), UTF_8);
  }
}
