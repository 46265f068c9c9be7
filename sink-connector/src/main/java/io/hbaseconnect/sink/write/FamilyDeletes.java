package io.hbaseconnect.sink.write;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.hbaseconnect.sink.buffer.BufferedChange;
import io.hbaseconnect.sink.buffer.TakenRow;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.table.TableFamilies;
import io.hbaseconnect.sink.table.WritePolicy;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells when a row can be deleted or replaced by its families, without a read. Only a description
 * from after the record's arrival proves that no family is new.
 *
 * <p>Delete-then-put then deletes its families just before the put's timestamp. That leaves the
 * same row if the record writes to every family, and each keeps one version.
 */
final class FamilyDeletes {
  private static final Logger log = LoggerFactory.getLogger(FamilyDeletes.class);

  /** The delete is a millisecond before the put, and must still cover all earlier writes. */
  private static final long MARGIN = MILLISECONDS.toNanos(2);

  private final TableFamilies known;
  private final Supplier<CompletableFuture<TableDescriptor>> describe;
  private volatile @Nullable Description latest;
  private CompletableFuture<?> asking = CompletableFuture.completedFuture(null);
  private boolean wanted;
  private boolean denied;

  private record Description(long askedAt, TableFamilies families) {}

  FamilyDeletes(TableFamilies known, Supplier<CompletableFuture<TableDescriptor>> describe) {
    this.known = known;
    this.describe = describe;
  }

  boolean suffice(TakenRow row) {
    BufferedChange last = row.group().last();
    RowChange change = row.group().changes().get(0);
    Description description = latest;
    if (row.thorough()
        || !covers(change, last.policy(), known)
        || (description != null && !covers(change, last.policy(), description.families))) {
      return false;
    }
    wanted = true;
    return description != null && description.askedAt - last.arrival() >= MARGIN;
  }

  private boolean covers(RowChange change, WritePolicy policy, TableFamilies families) {
    return switch (change.action()) {
      case DELETE_ROW ->
          change.timestamp() != RowChange.NEWEST
              && known.isDescribed()
              && known.names().containsAll(families.names());
      case REPLACE -> !denied && policy.stamps(change) && families.areAllReplacedBy(change, policy);
      case EDIT, APPEND, INCREMENT, DELETE_FAMILIES -> false;
    };
  }

  /** A user whose rights are on single columns may not delete their family. */
  void deny() {
    denied = true;
  }

  /** Has the table described for the rows that wait, if the last ones could have used that. */
  void renew(long now) {
    if (wanted && asking.isDone()) {
      asking =
          describe
              .get()
              .thenAccept(table -> latest = new Description(now, TableFamilies.of(table)))
              .exceptionally(
                  error -> {
                    log.debug("The table is not described, so its rows are read.", error);
                    return null;
                  });
    }
    wanted = false;
  }
}
