package io.hbaseconnect.sink.table;

import com.google.common.collect.Lists;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.common.connection.HBaseFailure;
import io.hbaseconnect.sink.change.BadRecord;
import io.hbaseconnect.sink.change.CellEdit;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.config.AdminAdvice;
import io.hbaseconnect.sink.config.CreationConfig;
import io.hbaseconnect.sink.dedup.ReplayGuard;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.InvalidFamilyOperationException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.regionserver.NoSuchColumnFamilyException;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.kafka.connect.errors.ConnectException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes sure that a table has the families that changes need. Its calls wait for HBase. */
public final class FamilyProvisioner {
  static final int MAX_FAMILIES = 16;

  private static final Logger log = LoggerFactory.getLogger(FamilyProvisioner.class);

  private final HBaseClient client;
  private final TableName table;
  private final TableFamilies families = new TableFamilies();
  private boolean describable = true;

  public FamilyProvisioner(HBaseClient client, TableName table) {
    this.client = client;
    this.table = table;
  }

  public TableFamilies families() {
    return families;
  }

  /** Describes the table again, if the user may. */
  public Optional<TableDescriptor> refresh() {
    Optional<TableDescriptor> descriptor = describable ? client.describe(table) : Optional.empty();
    descriptor.ifPresent(families::describe);
    if (describable && descriptor.isEmpty()) {
      describable = false;
      log.warn(
          "The user may not describe table {}. It is taken to keep several versions, so puts of one"
              + " cell are not coalesced.",
          table);
    }
    return descriptor;
  }

  /** Finds out whether the table has markers, also without the right to describe it. */
  public void lookForGuard(WritePolicy policy) {
    if (!describable) {
      exists(policy.guard().family());
    }
  }

  /** For a family that the config names. Its lack fails the task. */
  public void require(byte[] name, WritePolicy policy) {
    if (!exists(name) && !add(name, policy)) {
      throw new ConnectException(
          AdminAdvice.missingFamily(table, Bytes.toString(name), families.isGuard(name, policy)));
    }
  }

  /** Fails the task if someone has dropped a family that a waiting change needs. */
  public void requireStill(RowChange change, WritePolicy policy) {
    List<byte[]> needed =
        new ArrayList<>(Lists.transform(change.edits(), edit -> edit.column().family()));
    if (change.check() != null) {
      needed.add(change.check().column().family());
    }
    if (policy.guard().guards(change)) {
      needed.add(policy.guard().family());
    }
    for (byte[] name : needed) {
      if (!families.has(name)) {
        throw new ConnectException(
            "The family "
                + Bytes.toString(name)
                + " of table "
                + table
                + " was dropped while the sink was writing to it. Restart the task.");
      }
    }
  }

  /** The change without its deletes in families that do not exist. Throws {@link BadRecord}. */
  public RowChange provide(RowChange change, WritePolicy policy) {
    if (policy.guard().guards(change)) {
      require(policy.guard().family(), policy);
    }
    if (change.check() != null) {
      requireNamedByData(change.check().column().family(), policy);
    }
    byte[] fine = null;
    boolean complete = true;
    for (CellEdit edit : change.edits()) {
      byte[] name = edit.column().family();
      if (name == fine) {
        continue; // Most edits share their family's very array with the one before.
      }
      if (edit.op() == CellEdit.Op.WRITE || families.isGuard(name, policy) || exists(name)) {
        requireNamedByData(name, policy);
        fine = name;
      } else {
        complete = false;
      }
    }
    if (change.ttl() != RowChange.FOREVER && !families.isDescribed() && change.writes()) {
      throw new ConnectException(
          "The user may not describe table "
              + table
              + ", so the sink cannot tell whether to delete the versions that a cell with a :ttl"
              + " would uncover when it expires. Grant the user the right C on the table, or drop"
              + " the :ttl entry and give the family a TTL.");
    }
    return complete
        ? change
        : change.with(
            change.edits().stream().filter(edit -> families.has(edit.column().family())).toList());
  }

  private void requireNamedByData(byte[] name, WritePolicy policy) {
    if (families.isGuard(name, policy)) {
      throw new BadRecord(
          "it names the family "
              + Bytes.toString(name)
              + ", which is the replay guard's. Use another.");
    } else if (exists(name)) {
      return;
    } else if (families.names().size() >= MAX_FAMILIES) {
      throw new BadRecord(
          "it names a new family, but table "
              + table
              + " already has "
              + MAX_FAMILIES
              + ". Use fewer, or have an administrator add it.");
    } else if (!add(name, policy)) {
      throw new BadRecord(AdminAdvice.missingFamily(table, Bytes.toString(name), false));
    }
  }

  /** Without the right to describe the table, a read of the family tells. */
  private boolean exists(byte[] name) {
    if (families.has(name)) {
      return true;
    }
    refresh();
    if (!describable) {
      try {
        client.call(
            "read from table " + table,
            hbase -> hbase.getTable(table).exists(new Get(name).addFamily(name)));
        families.add(name);
      } catch (HBaseFailure e) {
        if (e.isDenied()) {
          families.add(name); // The write will show whether it is there.
        } else if (!e.is(NoSuchColumnFamilyException.class)) {
          throw e;
        }
      }
    }
    return families.has(name);
  }

  /** Returns false if the config forbids it. */
  private boolean add(byte[] name, WritePolicy policy) {
    CreationConfig config = policy.config().creation();
    boolean guard = families.isGuard(name, policy);
    if (!config.families()) {
      return false;
    }
    log.info("Adding the family {} to table {}.", Bytes.toString(name), table);
    try {
      client.unless(
          InvalidFamilyOperationException.class,
          "add a family to table " + table,
          admin ->
              admin.addColumnFamily(
                  table, guard ? ReplayGuard.newFamily(name) : config.family(name)));
    } catch (HBaseFailure e) {
      throw e.isDenied()
          ? new ConnectException(AdminAdvice.missingFamily(table, Bytes.toString(name), guard), e)
          : e;
    }
    return exists(name);
  }
}
