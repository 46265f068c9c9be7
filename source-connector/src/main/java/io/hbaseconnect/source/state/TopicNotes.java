package io.hbaseconnect.source.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.hbaseconnect.source.config.OutputSettings;
import io.hbaseconnect.source.config.Route;
import io.hbaseconnect.source.config.TableConfig;
import io.hbaseconnect.source.decode.RowDecoder;
import io.hbaseconnect.source.offset.Ack;
import io.hbaseconnect.source.state.StateStore.StateCell;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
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

  /** Topics whose recreation the table's other tasks have yet to be told of. */
  private final Set<String> recreated = new HashSet<>();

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
      notes.put(id, note);
      owedAtLastSweep = Math.max(owedAtLastSweep, note.owed);
    } else {
      note.shaping = TopicNote.RETIRED;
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

  /** Throws if an id that was retired has sent keys of another form to the same topic. */
  public void requireSameKeys(long other, KeyForm keys) {
    TopicNote.merge(cells(other))
        .filter(note -> note.shaping.equals(TopicNote.RETIRED))
        .ifPresent(note -> requireSameKeys(note, keys));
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
    long time = lastRecreation(own::contains);
    for (TopicNote note : notes.values()) {
      if (time > note.heededRecreation) {
        note.makeStale(state.tick());
        note.heededRecreation = time;
      }
    }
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
    List<StateCell> cells = new ArrayList<>();
    notes.forEach(
        (id, note) -> {
          note.owed = owed();
          cells.add(cell(id, note));
          recreated.forEach(
              topic ->
                  cells.add(
                      new StateCell(
                          recreations(),
                          topic.getBytes(UTF_8),
                          note.heededRecreation,
                          new byte[0])));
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
        recreated.add(partition.topic());
        for (TopicNote note : notes.values()) {
          note.makeStale(sequence + 1);
          note.heededRecreation = Math.max(note.heededRecreation + 1, sequence);
        }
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

  /** When a task last wrote an id's note; nothing for an id of format version 1. */
  OptionalLong lastWritten(long other) {
    return cells(other).stream().mapToLong(StateCell::timestamp).max();
  }

  /** A sink's first entry turns guessed fields into others, and changes no cell. */
  private void review(RowDecoder decoder, boolean hasSent) {
    boolean hasEntry = decoder.description().catalog().revision() > 0;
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

  private byte[] recreations() {
    return state.rows().row(StateRows.MESSAGES, StateRows.Kind.TOPIC);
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
