package io.hbaseconnect.source.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.hbaseconnect.source.config.OutputSettings;
import io.hbaseconnect.source.config.Route;
import io.hbaseconnect.source.config.TableConfig;
import io.hbaseconnect.source.decode.RowDecoder;
import io.hbaseconnect.source.offset.Ack;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.state.StateStore.StateCell;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a split knows of its topic, in a {@link TopicNote} for each of its ids. It notices from
 * Kafka's offsets that the topic has been recreated, and counts the keys that it is owed.
 * Thread-safe.
 */
public final class TopicNotes {
  private static final Logger log = LoggerFactory.getLogger(TopicNotes.class);

  private final SentState state;
  private final Route route;
  private final Map<Long, TopicNote> notes = new TreeMap<>();

  /**
   * Recreated topics that this task has just noticed, each with the sequence of the batch that
   * showed it.
   */
  private final Map<String, Long> noticed = new HashMap<>();

  /** The cells that tell the connector's other tasks of those that it was the first to notice. */
  private final Map<String, StateCell> announced = new HashMap<>();

  private boolean leavesTopic;

  private long owedAtLastSweep;
  private long failedSince;

  /**
   * Is given a key that was sent, and returns a digest of its record's key under the present
   * config.
   */
  public interface KeyForm {
    long digest(StateKey key);
  }

  public TopicNotes(SentState state, Route route) {
    this.state = state;
    this.route = route;
  }

  /**
   * Takes up an id that the offsets name, if its records took the present route. One of format
   * version 1 is taken to have done so. Any other is retired, so that no later config takes its
   * entries for true.
   */
  public synchronized boolean resume(long id, KeyForm keys) {
    List<StateCell> cells = cells(id);
    TopicNote note = TopicNote.merge(cells).orElseGet(() -> TopicNote.of(route));
    requireSameKeys(note, keys);
    boolean same = note.isFor(route);
    if (same) {
      if (note.sample == null) {
        state.read(id, StateRange.of(KeyRange.ALL)).entries().stream()
            .findFirst()
            .ifPresent(
                entry ->
                    note.sample = new TopicNote.KeySample(entry.key(), keys.digest(entry.key())));
      }
      notes.put(id, note);
      owedAtLastSweep = Math.max(owedAtLastSweep, note.owed);
    } else {
      note.shaping = TopicNote.RETIRED;
      leavesTopic |= !note.routing.equals(route.routing());
      state.removeReports(id);
    }
    state.store().put(List.of(cell(id, note)));
    state.store().delete(cells);
    return same;
  }

  /**
   * Gives a new id its note.
   *
   * @param refills whether sweeps are to fill its topic, as no snapshot will
   */
  public synchronized void begin(long id, boolean refills) {
    TopicNote note = TopicNote.of(route);
    note.staleBefore = refills ? state.tick() : 0;
    note.heededRecreation = lastRecreation(topic -> true);
    state.store().put(List.of(cell(id, note)));
    notes.put(id, note);
  }

  /** Throws if the config returns to a topic to which another id has sent keys of another form. */
  public synchronized void requireSameKeys(long other, KeyForm keys) {
    if (leavesTopic) {
      retired(other).ifPresent(note -> requireSameKeys(note, keys));
    }
  }

  /** Hears of a mapping before its first record, and of that record's key. */
  public synchronized void sends(RowDecoder decoder, StateKey key, KeyForm keys) {
    notes.values().stream()
        .filter(note -> note.sample == null)
        .forEach(note -> note.sample = new TopicNote.KeySample(key, keys.digest(key)));
    review(decoder, true);
  }

  /** For the start of a sweep: takes in what other tasks and the catalog have learnt. */
  public synchronized void review(RowDecoder decoder) {
    review(decoder, decoder.description().sentSchema() != null);
    Set<String> own = topics();
    heed(lastRecreation(own::contains));
    owedAtLastSweep += failedSince;
    failedSince = 0;
  }

  /** Notes how many owed keys a whole sweep has met. */
  public synchronized void swept(long owed) {
    owedAtLastSweep = owed;
  }

  /**
   * At most so many keys are owed. The number is exact after a sweep during which no other has
   * failed.
   */
  public synchronized long owed() {
    return owedAtLastSweep + failedSince;
  }

  /** As {@link TopicNote#staleBefore}. */
  public synchronized long staleBefore(long id) {
    return requireNonNull(notes.get(id)).staleBefore;
  }

  /** The latest of those. */
  public synchronized long staleBefore() {
    return notes.values().stream().mapToLong(note -> note.staleBefore).max().orElse(0);
  }

  /** The cells that store the notes as they are now. */
  public synchronized List<StateCell> cells() {
    noticed.forEach(
        (topic, sequence) -> {
          if (!heed(lastRecreation(topic::equals))) {
            long time =
                Math.max(
                    sequence,
                    notes.values().stream()
                        .mapToLong(note -> note.heededRecreation + 1)
                        .max()
                        .orElse(0));
            heed(time);
            announced.put(
                topic, new StateCell(recreations(), topic.getBytes(UTF_8), time, new byte[0]));
          }
        });
    noticed.clear();
    List<StateCell> cells = new ArrayList<>(announced.values());
    notes.forEach(
        (id, note) -> {
          note.owed = owed();
          cells.add(cell(id, note));
        });
    return cells;
  }

  /** Takes the answers to a batch, in their order. */
  synchronized void heard(long id, long sequence, List<Ack> acks, long firstFailures) {
    failedSince += firstFailures;
    for (Ack ack : acks) {
      TopicPartition partition = ack.partition();
      if (partition != null
          && requireNonNull(notes.get(id)).repeatsOffset(partition, ack.offset())) {
        log.warn(
            "Topic {} gives offsets that it has given before, so it has been recreated or has lost"
                + " records. Sweeps will send table {} again.",
            partition.topic(),
            state.rows().table());
        noticed.put(partition.topic(), sequence);
        notes.values().forEach(TopicNote::forgetEnds);
      }
    }
  }

  /**
   * Whether another id's records have gone to one of this split's topics. Nothing while those are
   * not known.
   */
  synchronized Optional<Boolean> sharesTopic(long other) {
    Optional<TopicNote> note = TopicNote.merge(cells(other));
    if (note.isEmpty() || note.get().routing.equals(route.routing())) {
      return Optional.of(true);
    }
    return topics().isEmpty()
        ? Optional.empty()
        : Optional.of(!Collections.disjoint(topics(), note.get().topics()));
  }

  /** The note of an id that its connector has left for another. */
  Optional<TopicNote> retired(long other) {
    return TopicNote.merge(cells(other)).filter(note -> note.shaping.equals(TopicNote.RETIRED));
  }

  /** When a task last wrote an id's note; nothing for an id of format version 1. */
  OptionalLong lastWritten(long other) {
    return cells(other).stream().mapToLong(StateCell::timestamp).max();
  }

  /**
   * All tasks go by the time at which the first has noticed a recreation. Returns whether it is
   * news.
   */
  private boolean heed(long time) {
    List<TopicNote> behind =
        notes.values().stream().filter(note -> time > note.heededRecreation).toList();
    for (TopicNote note : behind) {
      note.heededRecreation = time;
      note.staleBefore = Math.max(note.staleBefore, time + 1);
      note.forgetEnds();
    }
    return !behind.isEmpty();
  }

  /** A sink's first entry turns guessed fields into others, and changes no cell. */
  private void review(RowDecoder decoder, boolean hasSent) {
    boolean hasEntry = decoder.description().catalog().hasMapping();
    for (TopicNote note : notes.values()) {
      if (note.guessed && hasEntry) {
        note.staleBefore = state.tick();
      }
      note.guessed = !hasEntry && (note.guessed || (hasSent && decoder.guesses()));
    }
  }

  private void requireSameKeys(TopicNote note, KeyForm keys) {
    TopicNote.KeySample sample = note.sample;
    boolean otherConverter =
        !note.keyConverter.isEmpty()
            && !route.keyConverter().isEmpty()
            && !note.keyConverter.equals(route.keyConverter());
    if (sample != null
        && note.routing.equals(route.routing())
        && (otherConverter || keys.digest(sample.key()) != sample.digest())) {
      throw new ConnectException(
          "The config gives the records of table "
              + state.rows().table()
              + " other keys than those in their topic, so each row would be there twice. Restore"
              + " the settings of the key: its mapping, "
              + OutputSettings.FORMAT
              + ", key.converter and the transforms. Or give the table a new topic with "
              + TableConfig.TOPIC_FORMAT
              + ".");
    }
  }

  private Set<String> topics() {
    return notes.values().stream().flatMap(note -> note.topics().stream()).collect(toSet());
  }

  private long lastRecreation(Predicate<String> topics) {
    return state.row(recreations()).stream()
        .filter(cell -> topics.test(new String(cell.qualifier(), UTF_8)))
        .mapToLong(StateCell::timestamp)
        .max()
        .orElse(0);
  }

  /** The row is the connector's, as several tables can share a topic. */
  private byte[] recreations() {
    return new StateRows(state.rows().connector(), "")
        .row(StateRows.MESSAGES, StateRows.Kind.TOPIC);
  }

  private List<StateCell> cells(long id) {
    return state.row(state.rows().row(id, StateRows.Kind.TOPIC));
  }

  private StateCell cell(long id, TopicNote note) {
    return new StateCell(
        state.rows().row(id, StateRows.Kind.TOPIC),
        Bytes.toBytes(state.writer()),
        state.tick(),
        note.write());
  }
}
