package io.hbaseconnect.sink.input;

import io.hbaseconnect.sink.change.BadRecord;
import io.hbaseconnect.sink.change.FatalRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is left to do for a routed record. A record that is skipped has nothing, and one with
 * truncations has no rows.
 */
public final class Routing {
  final List<BadRecord> refusals = new ArrayList<>();
  final List<Truncation> truncations = new ArrayList<>();
  final List<SchemaChange> schemaChanges = new ArrayList<>();
  List<RoutedRecord> rows = List.of();
  @Nullable FatalRecord failure;
  @Nullable Function<String, Stream<Truncation>> ofDroppedDatabase;
  private int done;

  public List<RoutedRecord> rows() {
    return rows.subList(done, rows.size());
  }

  /** The caller may remove those that it has applied. */
  public List<Truncation> truncations() {
    return truncations;
  }

  /**
   * Has each change of a table's schema noted. If the record drops a database, this adds the
   * truncations of those source tables that are in it. It can be called again after a failure.
   */
  public void followSchema(Consumer<SchemaChange> note, Supplier<Set<String>> sourceTables) {
    schemaChanges.forEach(note);
    schemaChanges.clear();
    if (ofDroppedDatabase != null) {
      truncations.addAll(sourceTables.get().stream().sorted().flatMap(ofDroppedDatabase).toList());
      ofDroppedDatabase = null;
    }
  }

  public boolean isRefused() {
    return failure != null || !refusals.isEmpty();
  }

  /** Throws the {@link FatalRecord} that has ended the routing, if any. */
  public void requireNotFatal() {
    if (failure != null) {
      throw failure;
    }
  }

  /**
   * Reports what could not be routed, and then translates each row. A {@link BadRecord} spares the
   * row's neighbours. After any other exception, the next call goes on with the same row.
   */
  public void forEachRow(
      Consumer<RoutedRecord> translate,
      Consumer<BadRecord> unrouted,
      BiConsumer<RoutedRecord, BadRecord> untranslated) {
    refusals.forEach(unrouted);
    refusals.clear();
    requireNotFatal();
    for (; done < rows.size(); done++) {
      try {
        translate.accept(rows.get(done));
      } catch (BadRecord e) {
        untranslated.accept(rows.get(done), e);
      }
    }
  }
}
