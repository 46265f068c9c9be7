package io.hbaseconnect.sink.buffer;

import com.google.common.collect.Iterables;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.sink.change.CellEdit;
import io.hbaseconnect.sink.change.RowChange;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Coalesces consecutive changes of one row, for as long as one write can leave what they would
 * leave one by one.
 */
final class ChangeCoalescer {
  /** Keeps a coalesced append far from the servers' limit for a cell. */
  private static final long MAX_SIZE = 1 << 20;

  private final RowChange first;
  private final Predicate<Column> versioned;

  /** The edits for each timestamp, once there is a second change. */
  private final Map<Long, Map<Column, CellEdit>> edits = new LinkedHashMap<>();

  private long size;

  /** The predicate tells whether a column's family may keep several versions. */
  ChangeCoalescer(RowChange first, Predicate<Column> versioned) {
    this.first = first;
    this.versioned = versioned;
  }

  /** Whether a later {@link #erasesRow} makes this change pointless. */
  static boolean isErasable(RowChange change) {
    return change.check() == null && change.timestamp() == RowChange.CLOCK;
  }

  static boolean erasesRow(RowChange change) {
    return change.action() == RowChange.Action.DELETE_ROW && isErasable(change);
  }

  /** Adds the next change, or returns false if it needs a write of its own. */
  boolean add(RowChange next) {
    if (!coalesces(first)
        || !coalesces(next)
        || next.action() != first.action()
        || next.exact() != first.exact()
        || next.ttl() != first.ttl()
        || size > MAX_SIZE) {
      return false;
    }
    boolean stamped = next.timestamp() != RowChange.CLOCK;
    boolean keepsEach =
        stamped && first.timestamp() != RowChange.CLOCK && next.action() == RowChange.Action.EDIT;
    if (next.timestamp() != first.timestamp() && !keepsEach) {
      return false;
    }
    if (edits.isEmpty()) {
      Map<Column, CellEdit> start = at(first.timestamp());
      first.edits().forEach(edit -> start.put(edit.column(), edit));
    }
    if (next.followsLog()
        && edits.containsKey(next.timestamp())
        && !Objects.equals(Iterables.getLast(edits.keySet()), next.timestamp())) {
      return false; // It would pass the changes in between.
    }
    Map<Column, CellEdit> cells = at(next.timestamp());
    return switch (next.action()) {
      case EDIT -> stamped ? editStamped(cells, next) : edit(cells, next);
      case REPLACE -> !stamped && replace(cells, next);
      case APPEND -> combine(cells, next, Bytes::add);
      case INCREMENT ->
          combine(cells, next, (a, b) -> Bytes.toBytes(Bytes.toLong(a) + Bytes.toLong(b)));
      case DELETE_FAMILIES, DELETE_ROW -> combine(cells, next, (a, b) -> a);
    };
  }

  /** One change, or under explicit timestamps one for each. */
  List<RowChange> result() {
    if (edits.isEmpty()) {
      return List.of(first);
    }
    List<RowChange> changes = new ArrayList<>(edits.size());
    edits.forEach(
        (timestamp, cells) -> changes.add(first.at(timestamp).with(List.copyOf(cells.values()))));
    return changes;
  }

  private static boolean coalesces(RowChange change) {
    return change.check() == null
        && change.sweep() == null
        && change.timestamp() != RowChange.NEWEST;
  }

  private Map<Column, CellEdit> at(long timestamp) {
    return edits.computeIfAbsent(timestamp, unused -> new LinkedHashMap<>());
  }

  /** Where versions are kept, a put must neither swallow an earlier one nor cancel a delete. */
  private boolean edit(Map<Column, CellEdit> cells, RowChange next) {
    for (CellEdit edit : next.edits()) {
      if (edit.op() == CellEdit.Op.WRITE
          && cells.containsKey(edit.column())
          && versioned.test(edit.column())) {
        return false;
      }
    }
    for (CellEdit edit : next.edits()) {
      size += cells.put(edit.column(), edit) == null ? edit.size(next.row()) : 0;
    }
    return true;
  }

  /** In one write a delete would hide a later put of its timestamp. */
  private boolean editStamped(Map<Column, CellEdit> cells, RowChange next) {
    for (CellEdit edit : next.edits()) {
      CellEdit old = cells.get(edit.column());
      if (old != null && old.op() == CellEdit.Op.DELETE && edit.op() == CellEdit.Op.WRITE) {
        return false;
      }
    }
    size += next.size();
    next.edits().forEach(edit -> cells.put(edit.column(), edit));
    return true;
  }

  private boolean replace(Map<Column, CellEdit> cells, RowChange next) {
    Map<Column, CellEdit> replaced = new LinkedHashMap<>();
    for (CellEdit edit : next.edits()) {
      if (edit.op() == CellEdit.Op.WRITE && versioned.test(edit.column())) {
        return false;
      }
      CellEdit result = edit.op() == CellEdit.Op.KEEP ? cells.get(edit.column()) : edit;
      if (result != null) {
        replaced.put(edit.column(), result);
      }
    }
    cells.clear();
    cells.putAll(replaced);
    return true;
  }

  private boolean combine(
      Map<Column, CellEdit> cells, RowChange next, BinaryOperator<byte[]> values) {
    for (CellEdit edit : next.edits()) {
      cells.merge(
          edit.column(),
          edit,
          (old, fresh) ->
              new CellEdit(
                  old.op(), old.column(), values.apply(old.value(), fresh.value()), old.field()));
      // Each join copies what came before, so every append counts for at least a share of the
      // limit.
      size += next.action() == RowChange.Action.APPEND ? Math.max(edit.value().length, 256) : 0;
    }
    return true;
  }
}
