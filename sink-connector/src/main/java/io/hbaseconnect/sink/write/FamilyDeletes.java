package io.hbaseconnect.sink.write;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;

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

  /** Families that rule out such deletes can be altered, but seldom are. */
  private static final long RECHECK = MINUTES.toNanos(1);

  private final TableFamilies known;
  private final Supplier<CompletableFuture<TableDescriptor>> describe;
  private volatile @Nullable Description latest;
  private CompletableFuture<?> asking = CompletableFuture.completedFuture(null);
  private @Nullable Long askedAt;
  private boolean wanted;
  private boolean ruledOut;
  private boolean denied;

  private record Description(long askedAt, TableFamilies families) {}

  FamilyDeletes(TableFamilies known, Supplier<CompletableFuture<TableDescriptor>> describe) {
    this.known = known;
    this.describe = describe;
  }

  boolean suffice(TakenRow row) {
    BufferedChange last = row.group().last();
    RowChange change = row.group().changes().get(0);
    if (row.thorough() || !known.isDescribed() || !isEligible(change, last.policy())) {
      return false;
    }
    Description description = latest;
    boolean covered =
        change.action() == RowChange.Action.DELETE_ROW
            ? description == null || known.names().containsAll(description.families.names())
            : (description == null ? known : description.families)
                .areAllReplacedBy(change, last.policy());
    wanted |= covered;
    ruledOut |= !covered;
    return covered && description != null && description.askedAt - last.arrival() >= MARGIN;
  }

  /** Whether any families would let the change do without a read. */
  private boolean isEligible(RowChange change, WritePolicy policy) {
    return switch (change.action()) {
      case DELETE_ROW -> change.timestamp() != RowChange.NEWEST;
      case REPLACE -> !denied && policy.stamps(change);
      case EDIT, APPEND, INCREMENT, DELETE_FAMILIES -> false;
    };
  }

  /** A user whose rights are on single columns may not delete their family. */
  void deny() {
    denied = true;
  }

  /**
   * Has the table described for the rows that wait, if the last ones could have used that, and else
   * seldom.
   */
  void renew(long now) {
    boolean rechecks = ruledOut && (askedAt == null || now - askedAt >= RECHECK);
    if ((wanted || rechecks) && asking.isDone()) {
      askedAt = now;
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
    ruledOut = false;
  }
}
