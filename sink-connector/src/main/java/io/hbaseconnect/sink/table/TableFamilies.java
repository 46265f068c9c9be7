package io.hbaseconnect.sink.table;

import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.sink.change.CellEdit;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.dedup.ReplayGuard;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.util.Bytes;

/** What is known of a table's families: all about them, or only the names that were tried. */
public final class TableFamilies {

  private final Set<byte[]> names = new TreeSet<>(Bytes.BYTES_COMPARATOR);
  private final Set<byte[]> unversioned = new TreeSet<>(Bytes.BYTES_COMPARATOR);
  private final Set<byte[]> guards = new TreeSet<>(Bytes.BYTES_COMPARATOR);
  private boolean described;

  public static TableFamilies of(TableDescriptor table) {
    TableFamilies families = new TableFamilies();
    families.describe(table);
    return families;
  }

  void describe(TableDescriptor table) {
    described = true;
    names.clear();
    unversioned.clear();
    guards.clear();
    for (ColumnFamilyDescriptor family : table.getColumnFamilies()) {
      names.add(family.getName());
      if (family.getMaxVersions() == 1) {
        unversioned.add(family.getName());
      }
      if (ReplayGuard.owns(family)) {
        guards.add(family.getName());
      }
    }
  }

  void add(byte[] name) {
    names.add(name);
  }

  public boolean has(byte[] name) {
    return names.contains(name);
  }

  public Set<byte[]> names() {
    return names;
  }

  public boolean isDescribed() {
    return described;
  }

  /** Without the right to describe the table, any family may keep several versions. */
  public boolean isVersioned(Column column) {
    return !unversioned.contains(column.family());
  }

  /** Whether the change spares no cell, and writes to each family, which keeps one version. */
  public boolean areAllReplacedBy(RowChange change, WritePolicy policy) {
    Set<byte[]> written = new TreeSet<>(Bytes.BYTES_COMPARATOR);
    for (CellEdit edit : change.edits()) {
      if (edit.op() == CellEdit.Op.KEEP) {
        return false;
      } else if (edit.op() == CellEdit.Op.WRITE) {
        written.add(edit.column().family());
      }
    }
    return change.sweep() == null
        && unversioned.containsAll(written)
        && names.stream().allMatch(name -> written.contains(name) || isGuard(name, policy));
  }

  public Optional<Column> anyColumn(WritePolicy policy) {
    return names.stream()
        .filter(name -> !isGuard(name, policy))
        .findFirst()
        .map(name -> new Column(name, new byte[0]));
  }

  public boolean isGuard(byte[] name, WritePolicy policy) {
    return Arrays.equals(name, policy.guard().family()) || guards.contains(name);
  }
}
