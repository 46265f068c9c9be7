package io.hbaseconnect.source.offset;

import io.hbaseconnect.source.config.ReadSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One task's view of one table. It plans by what all slots know, and stores only its own facts:
 * those that it gains, and those of its slot that no other has overtaken. A fact that merely equals
 * another slot's is kept, or two tasks could each drop it for the other's sake. Thread-safe.
 */
public final class SplitProgress {
  private final ReadSettings settings;
  private final List<TopicForm> storedForms;
  private final boolean resumes;
  private RangeWatermarks known;
  private RangeWatermarks own;
  private @Nullable LastRow last;
  private @Nullable TopicForm form;
  private @Nullable JournalPosition journal;

  /** How far a chunk is covered. Each record moves this, and it is seldom spelled out. */
  private record LastRow(ScanChunk chunk, RowKey row, @Nullable CellPosition position) {
    RangeWatermarks gained() {
      return position == null ? chunk.through(row) : chunk.through(row, position);
    }
  }

  /** Resumes from the stored offsets. */
  public SplitProgress(int slot, StoredOffsets stored, ReadSettings settings) {
    this.settings = settings;
    storedForms = stored.forms();
    resumes = !stored.isEmpty();
    own = stored.own(slot);
    RangeWatermarks read =
        stored
            .covered()
            .merge(
                RangeWatermarks.of(
                    KeyRange.ALL,
                    settings.followFrom().map(Watermark::at).orElse(Watermark.UNREAD)));
    known = settings.reconciles() ? read : read.withoutState();
  }

  /**
   * The chunks that bring a range up to {@code end}, in key order. A partly sent row first finishes
   * its window.
   *
   * @param follow false for only those that need a snapshot
   */
  public List<ScanChunk> behind(KeyRange range, long end, boolean follow) {
    List<ScanChunk> chunks = new ArrayList<>();
    for (RangeWatermarks.Piece piece : known().pieces(range)) {
      Watermark watermark = piece.watermark();
      Watermark.Partial partial = watermark.partial();
      if (watermark.needsSnapshot() || (follow && (watermark.done() < end || partial != null))) {
        chunks.add(new ScanChunk(piece.range(), watermark, partial == null ? end : partial.end()));
      }
    }
    return chunks;
  }

  /** Whether there is nothing more to read in a range, ever. */
  public boolean isFinished(KeyRange range) {
    return behind(range, settings.timeEnd(), settings.follows()).isEmpty();
  }

  /**
   * The earliest time as of which the topic holds a row of the range that no state knows, and so
   * may lack a delete.
   */
  public OptionalLong oldestSent(KeyRange range) {
    return known().pieces(range).stream()
        .map(RangeWatermarks.Piece::watermark)
        .filter(watermark -> !watermark.needsSnapshot() && !watermark.hasState())
        .mapToLong(Watermark::done)
        .min();
  }

  /** Notes keys whose records have all been made. They keep their ids in the state. */
  public synchronized void advance(RangeWatermarks gained) {
    add(gained.withStatesOf(known()));
  }

  /** The same for a chunk up to a row, or up to one of the records of a sub-table's row. */
  public synchronized void advance(ScanChunk chunk, RowKey row, @Nullable CellPosition position) {
    if (last != null && !last.chunk.equals(chunk)) {
      known();
    }
    last = new LastRow(chunk, row, position);
  }

  /** Notes that the state has the entries of some keys under an id. */
  public synchronized void adopt(KeyRange range, long id) {
    for (RangeWatermarks.Piece piece : known().pieces(range)) {
      RangeWatermarks facts = RangeWatermarks.of(piece.range(), piece.watermark().withState(id));
      known = known.replacedBy(facts);
      own = own.replacedBy(facts);
    }
  }

  /** The id under which the state has a row; 0 if it has none. */
  public synchronized long stateAt(RowKey row) {
    return known.at(row).state();
  }

  /** The ids that this task's slot names. */
  public synchronized Set<Long> ownStates() {
    return own.states(KeyRange.ALL);
  }

  /** Whether any of the table's slots had an offset. */
  public boolean resumes() {
    return resumes;
  }

  /** The forms that the table's slots had stored, the newest first. */
  public List<TopicForm> storedForms() {
    return storedForms;
  }

  /** Gives the offsets from here on the form of their records. */
  public synchronized void keepForm(TopicForm sent) {
    form = sent;
  }

  /** Has the offsets from here on say that a batch has been sent. */
  public synchronized void sealed(JournalPosition batch) {
    journal = batch;
  }

  /** The offset for a record with which all the progress so far is sent. */
  public synchronized RecordOffset offset(Consumer<Ack> onAnswer) {
    RangeWatermarks before = own;
    RangeWatermarks states = known;
    LastRow row = last;
    TopicForm sentForm = form;
    JournalPosition sentBatch = journal;
    return new RecordOffset(
        () ->
            OffsetFormat.write(
                row == null ? before : before.merge(row.gained().withStatesOf(states)),
                sentForm,
                sentBatch),
        onAnswer);
  }

  /** What all slots and this task have covered. */
  public synchronized RangeWatermarks known() {
    if (last != null) {
      add(last.gained().withStatesOf(known));
      last = null;
    }
    return known;
  }

  private void add(RangeWatermarks facts) {
    known = known.merge(facts);
    own = own.merge(facts);
  }
}
