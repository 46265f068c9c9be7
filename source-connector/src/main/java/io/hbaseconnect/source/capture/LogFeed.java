package io.hbaseconnect.source.capture;

import io.hbaseconnect.source.config.ReadSettings;
import io.hbaseconnect.source.emit.Origin;
import io.hbaseconnect.source.emit.RecentRows;
import io.hbaseconnect.source.emit.RecordEmitter;
import io.hbaseconnect.source.log.LogEdit;
import io.hbaseconnect.source.log.LoggedChanges;
import io.hbaseconnect.source.log.LoggedChanges.Named;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.RowKey;
import io.hbaseconnect.source.offset.ScanChunk;
import io.hbaseconnect.source.offset.SplitProgress;
import io.hbaseconnect.source.read.TableScans;
import io.hbaseconnect.source.read.TimeWindow;
import io.hbaseconnect.source.state.SentLookup;
import io.hbaseconnect.source.validation.LogChecks;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One split's use of the log. A row is fetched as it stands. A sub-table's records are the versions
 * in a window, so there the log only tells a cycle which rows to read, and the sweep which to
 * compare first.
 */
final class LogFeed {
  private static final Logger log = LoggerFactory.getLogger(LogFeed.class);

  /** How soon an idle reader looks for new edits. That costs no call. */
  static final long LOOK_MILLIS = 20;

  /** More rows of a sub-table are read in one scan. */
  private static final int MOST_SINGLE_ROWS = 50;

  private final LoggedChanges changes;
  private final SplitProgress progress;
  private final RecordEmitter emitter;
  private final RecentRows recent;
  private final SplitState state;
  private final ReadSettings settings;
  private final Supplier<NavigableMap<RowKey, String>> regionServers;
  private Optional<String> scopeProblem = Optional.empty();
  private boolean answers;
  private long startedAt = Long.MAX_VALUE;

  LogFeed(
      LoggedChanges changes,
      RecentRows recent,
      SplitProgress progress,
      RecordEmitter emitter,
      SplitState state,
      ReadSettings settings,
      Supplier<NavigableMap<RowKey, String>> regionServers) {
    this.regionServers = regionServers;
    this.changes = changes;
    this.recent = recent;
    this.progress = progress;
    this.emitter = emitter;
    this.state = state;
    this.settings = settings;
    emitter.dropRepeats(recent);
  }

  /**
   * To be called before each turn. False if the turn must wait until it is known what the task
   * before has sent.
   */
  boolean prepare(KeyRange split, long now) {
    startedAt = Math.min(startedAt, now);
    if (progress.known().least(split).done() > startedAt + settings.delayMillis()) {
      recent.askAlso(null);
      return true;
    }
    Optional<SentLookup> lookup = state.lookup();
    recent.askAlso(lookup.orElse(null));
    return lookup.isPresent();
  }

  /** Takes in what the log has brought, and returns the rows to fetch at once. */
  List<Named> fresh(long now) {
    changes.accept(now, progress.known(), regionServers);
    return changes.fresh();
  }

  LoggedChanges changes() {
    return changes;
  }

  /**
   * The log is no substitute for a scan where a family is not sent. Nor is it for all versions of a
   * cell, as an edit that comes late finds only the newest.
   */
  void check(TableScans scans) {
    Optional<String> problem =
        LogChecks.scopeProblem(scans.table(), scans.descriptor(), scans.decoder().families());
    problem
        .filter(text -> !problem.equals(scopeProblem))
        .ifPresent(text -> log.warn("The task goes on scanning. {}", text));
    scopeProblem = problem;
    boolean answered = answers;
    answers = problem.isEmpty() && !(scans.decoder().isSubTable() && settings.versions() > 1);
    if (!answered) {
      changes.interrupt();
    }
  }

  /** As much of a chunk as the log can answer for. */
  Optional<ScanChunk> answered(ScanChunk chunk, TimeWindow window) {
    return answers && !window.isSnapshot() && window.from() == chunk.from().done()
        ? changes.answer(chunk, regionServers.get())
        : Optional.empty();
  }

  /**
   * Sends those of the named rows, given in key order, that lie within the bounds. Returns the keys
   * that only a cycle can send, by reading their window.
   */
  List<KeyRange> send(List<Named> named, List<KeyRange> bounds, ChunkReader reader) {
    List<Named> chosen =
        named.stream()
            .filter(row -> bounds.stream().anyMatch(bound -> bound.contains(row.edits().row())))
            .toList();
    if (reader instanceof RowReader rows) {
      fetch(chosen, rows);
      return List.of();
    }
    chosen.stream()
        .filter(Named::escapesWindows)
        .forEach(row -> state.sweepSoon(row.edits().row()));
    List<KeyRange> keys = chosen.stream().map(row -> KeyRange.of(row.edits().row())).toList();
    return keys.size() <= MOST_SINGLE_ROWS
        ? keys
        : List.of(new KeyRange(keys.get(0).start(), keys.get(keys.size() - 1).stop()));
  }

  /** Rows are fetched together as far as they have one id in the state. */
  private void fetch(List<Named> named, RowReader rows) {
    Map<Long, List<ChangeFeed.Change>> byId = new LinkedHashMap<>();
    for (Named row : named) {
      long id = progress.known().at(row.edits().row()).state();
      byId.computeIfAbsent(id, unused -> new ArrayList<>()).add(change(row.edits()));
    }
    byId.forEach(
        (id, own) -> {
          emitter.begin(Origin.LOG, id);
          rows.fetch(own, true);
        });
  }

  /** A row that lacks a put is not visible yet, or the put was to a column that is not read. */
  private static ChangeFeed.Change change(LogEdit edit) {
    return edit.deletes()
        ? new ChangeFeed.Change(edit.row(), edit.newest(), true)
        : new ChangeFeed.Change(edit.row(), 0, true, edit.oldest());
  }
}
