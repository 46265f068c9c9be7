package io.hbaseconnect.sink.translate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import io.hbaseconnect.common.record.RecordView;
import io.hbaseconnect.sink.change.FatalRecord;
import io.hbaseconnect.sink.input.ChangeEvent;
import io.hbaseconnect.sink.input.RoutedRecord;
import io.hbaseconnect.sink.translate.RowLocator.Address;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The rows that each partition's current statement has moved. One statement can swap or shift keys,
 * so a row may arrive at a key before the last one is reported to have left it. That one must then
 * not take the newcomer's cells with it, whichever task gets its record.
 */
final class Arrivals {
  private static final int REMEMBERED = 10_000;

  /**
   * The traces of so many further moves take 21 MB. Well beyond them, a false one fails the task.
   */
  private static final int TRACED = 2_000_000;

  private static final double FALSE_TRACES = 1e-9;

  private final MoveNotes notes;
  private final Map<String, Statement> statements = new HashMap<>();

  private static final class Statement {
    final Object transaction;
    final Map<HashCode, Arrival> rows = new LinkedHashMap<>();

    /** Of each arrival that has left {@link #rows}: its address, and that with its columns. */
    private @Nullable BloomFilter<CharSequence> traces;

    Statement(Object transaction) {
      this.transaction = transaction;
    }

    void add(Arrival arrival) {
      rows.put(arrival.address(), arrival);
      if (rows.size() > REMEMBERED) {
        Arrival oldest = rows.values().iterator().next();
        rows.remove(oldest.address());
        if (traces == null) {
          traces = BloomFilter.create(Funnels.unencodedCharsFunnel(), 2 * TRACED, FALSE_TRACES);
        }
        traces.put(oldest.address().toString());
        traces.put(oldest.address().toString() + oldest.columns());
      }
    }

    boolean hasTrace(HashCode address) {
      return traces != null && traces.mightContain(address.toString());
    }

    boolean hasTrace(HashCode address, Map<Integer, Long> columns) {
      return traces != null && traces.mightContain(address.toString() + columns);
    }
  }

  Arrivals(MoveNotes notes) {
    this.notes = notes;
  }

  /**
   * Whether the address that an update leaves has already gone to another row. Throws {@link
   * FatalRecord} if that is no longer known.
   */
  boolean isTaken(RoutedRecord update, Address left) {
    Statement statement = statement(update);
    HashCode address = Arrival.hash(left);
    Arrival arrived = statement == null ? null : statement.rows.get(address);
    if (statement == null || (arrived == null && !statement.hasTrace(address))) {
      return false;
    }
    ChangeEvent event = requireNonNull(update.event());
    Map<Integer, Long> leaving = Arrival.hash(event.view().value(), event.before());
    // One record is one statement, which moves no row twice. Else a row leaves as it has arrived.
    if (arrived != null) {
      return arrived.offset() == update.record().originalKafkaOffset() || !arrived.mayBe(leaving);
    } else if (statement.hasTrace(address, leaving) || statement.hasTrace(address, Map.of())) {
      return false;
    }
    throw new FatalRecord(
        "the update leaves a key to which its transaction may have moved another row, more than "
            + REMEMBERED
            + " moves ago, and could delete that row. Fill the HBase table afresh, as after a"
            + " truncate, and shift fewer keys in one transaction.");
  }

  void written(RoutedRecord routed, boolean moves, Function<RecordView, Address> addresses) {
    Statement statement = statement(routed);
    if (statement == null || (!moves && statement.rows.isEmpty())) {
      return;
    }
    HashCode address = Arrival.hash(addresses.apply(routed.view()));
    if (moves || statement.rows.containsKey(address) || statement.hasTrace(address)) {
      long offset = routed.record().originalKafkaOffset();
      Arrival arrival =
          moves
              ? new Arrival(address, offset, Arrival.hash(routed.view().value()))
              : new Arrival(address, -1, Map.of());
      statement.add(arrival);
      if (spansRecords(statement.transaction)) {
        notes.add(name(routed, statement), offset, arrival.bytes());
      }
    }
  }

  /** A partition's first statement may have begun under another task. */
  private @Nullable Statement statement(RoutedRecord routed) {
    ChangeEvent event = routed.event();
    Object transaction = event == null ? null : event.transaction();
    if (transaction == null) {
      return null;
    }
    String partition = routed.position().partitionName();
    Statement last = statements.get(partition);
    if (last != null && last.transaction.equals(transaction)) {
      return last;
    }
    Statement next = new Statement(transaction);
    if (last == null && spansRecords(transaction)) {
      notes.before(
          name(routed, next),
          routed.record().originalKafkaOffset(),
          note -> next.add(Arrival.parse(note)));
    }
    statements.put(partition, next);
    return next;
  }

  /** Any other stands for a single record. */
  private static boolean spansRecords(Object transaction) {
    return transaction instanceof String || transaction instanceof Number;
  }

  private static String name(RoutedRecord routed, Statement statement) {
    return Hashing.murmur3_128()
        .hashString(routed.position().partitionName() + "/" + statement.transaction, UTF_8)
        .toString();
  }
}
