package io.hbaseconnect.sink.translate;

import com.google.common.collect.Sets;
import io.hbaseconnect.common.catalog.Inflow;
import io.hbaseconnect.common.catalog.Lineage;
import io.hbaseconnect.common.catalog.TableId;
import io.hbaseconnect.sink.change.FatalRecord;
import io.hbaseconnect.sink.config.Options;
import io.hbaseconnect.sink.config.SinkKeys;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.sink.SinkRecord;

/**
 * Keeps a record from coming round to a table that it has been in. A row does not keep a record's
 * headers, so the tables that they name are noted before the record is written. The table's source
 * names them in turn.
 */
public final class LoopGuard {
  /** Headers come from outside, so their number has no bound of its own. */
  private static final int MAX_REMEMBERED = 1000;

  private final Options.Loops behavior;
  private final Supplier<TableId> table;
  private final Consumer<Inflow> notes;
  private final Set<String> topics = new HashSet<>();
  private final Set<String> admitted = new HashSet<>();

  /** If the table's supplier or the notes throw, the same record can be tried again. */
  public LoopGuard(Options.Loops behavior, Supplier<TableId> table, Consumer<Inflow> notes) {
    this.behavior = behavior;
    this.table = table;
    this.notes = notes;
  }

  /** Whether a record is to be written. Throws {@link FatalRecord}. */
  public boolean admits(SinkRecord record) {
    String topic = record.originalTopic();
    if (!topics.contains(topic)) {
      notes.accept(new Inflow(Set.of(), Map.of(topic, behavior == Options.Loops.FAIL)));
      topics.add(topic);
    }
    for (Iterator<Header> all = record.headers().allWithName(Lineage.HEADER); all.hasNext(); ) {
      String lineage = Lineage.text(all.next().value());
      if (!admitted.contains(lineage) && !admit(lineage)) {
        return false;
      }
    }
    return true;
  }

  private boolean admit(String lineage) {
    Set<TableId> earlier = Lineage.read(lineage);
    TableId own = table.get();
    if (earlier.contains(own) && behavior == Options.Loops.IGNORE) {
      return false;
    } else if (earlier.contains(own) && behavior == Options.Loops.FAIL) {
      throw new FatalRecord(
          "the record has come round in a loop: its header "
              + Lineage.HEADER
              + " names table "
              + own.name()
              + ", which this sink writes. It could circle for ever, or undo later changes. Give"
              + " the source another topic.name.format or this sink another table, and set "
              + SinkKeys.LOOPS
              + "=ignore to pass over such records. If the loop is meant, or its other half is"
              + " gone, set "
              + SinkKeys.LOOPS
              + "=write. To keep two tables equal, use the configs hbase-copy-source and"
              + " hbase-copy-sink in both directions.");
    }
    notes.accept(new Inflow(Sets.difference(earlier, Set.of(own)), Map.of()));
    if (admitted.size() == MAX_REMEMBERED) {
      admitted.clear();
    }
    admitted.add(lineage);
    return true;
  }
}
