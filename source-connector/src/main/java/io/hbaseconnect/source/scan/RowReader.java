package io.hbaseconnect.source.scan;

import io.hbaseconnect.source.emit.Subject;
import io.hbaseconnect.source.emit.TableDecoder;
import io.hbaseconnect.source.progress.RowKey;
import io.hbaseconnect.source.progress.Span;
import io.hbaseconnect.source.progress.Stretch;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.client.Result;
import org.jspecify.annotations.Nullable;

/** Sends one record for each row. */
record RowReader(Scans scans, TableDecoder decoder, Sender sender) implements Reader {
  private static final int BATCH_ROWS = 2000;
  private static final int BATCH_KEY_BYTES = 1 << 20;

  @Override
  public void read(Stretch stretch, Span span, Window window) {
    if (window.first()) {
      readAll(stretch, span, window);
    } else {
      readChanged(stretch, span, window);
    }
  }

  private void readAll(Stretch stretch, Span span, Window window) {
    try (Changes deletes = scans.deletes(span, window, sender::flush);
        StandingRows rows = new StandingRows(scans, span, sender::flush)) {
      for (RowKey row = rows.leastRow(deletes.nextRow());
          row != null;
          row = rows.leastRow(deletes.nextRow())) {
        send(stretch, row, deletes.take(row), rows.take(row), rows.readAt());
      }
    }
  }

  /** A flush drops overwritten versions, so the window's own cells cannot rebuild a row. */
  private void readChanged(Stretch stretch, Span span, Window window) {
    List<Changes.Change> batch = new ArrayList<>();
    Runnable whileWaiting =
        () -> {
          fetch(stretch, batch);
          sender.flush();
        };
    try (Changes changes = scans.changes(span, window, whileWaiting)) {
      long keyBytes = 0;
      for (Changes.Change change = changes.peek(); change != null; change = changes.peek()) {
        changes.skip();
        keyBytes = (batch.isEmpty() ? 0 : keyBytes) + change.row().bytes().length;
        batch.add(change);
        if (batch.size() == BATCH_ROWS || keyBytes > BATCH_KEY_BYTES) {
          fetch(stretch, batch);
        }
      }
    }
    fetch(stretch, batch);
  }

  private void fetch(Stretch stretch, List<Changes.Change> batch) {
    if (batch.isEmpty()) {
      return;
    }
    try (ResultStream rows = scans.rows(batch, sender::flush)) {
      for (Changes.Change change : batch) {
        send(stretch, change.row(), change, rows.take(change.row()), rows.readAt());
      }
    }
    batch.clear();
  }

  /** Only a changed row can have been sent before, so only that is worth a tombstone. */
  private void send(
      Stretch stretch,
      RowKey row,
      Changes.@Nullable Change change,
      @Nullable Result result,
      long readAt) {
    long changedAt = change == null ? 0 : change.newest();
    Subject subject =
        result == null
            ? Subject.missingRow(row.bytes(), changedAt)
            : Subject.row(result, changedAt);
    sender.send(
        subject, decoder.decode(subject, readAt), change != null, () -> stretch.through(row));
  }
}
