package io.hbaseconnect.source.feed.log;

import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.source.config.LogSettings;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.TableDescriptor;

/** Whether region servers send the edits of all the families that are read. */
public final class ReplicationScope {
  private ReplicationScope() {}

  /**
   * Why the log may lack a family that is read. With a single one, any edit shows that it does not.
   */
  public static Optional<String> problem(
      TableName table, Optional<TableDescriptor> descriptor, List<byte[]> families) {
    return descriptor.isEmpty() && families.size() != 1
        ? Optional.of(
            "The user cannot see whether all families of table "
                + table
                + " are replicated. An administrator allows that with grant '<user>', 'RC', '"
                + table
                + "'.")
        : missing(descriptor, families);
  }

  /** Throws an {@link InvalidSetting} if a family is known not to be sent. */
  public static void require(Optional<TableDescriptor> descriptor, List<byte[]> families) {
    Optional<String> problem = missing(descriptor, families);
    if (problem.isPresent()) {
      throw new InvalidSetting(LogSettings.CAPTURE, problem.get());
    }
  }

  private static Optional<String> missing(
      Optional<TableDescriptor> descriptor, List<byte[]> families) {
    List<String> unshipped =
        descriptor.stream()
            .flatMap(table -> families.stream().map(table::getColumnFamily))
            .filter(
                family ->
                    family != null && family.getScope() != HConstants.REPLICATION_SCOPE_GLOBAL)
            .map(family -> "{NAME => '" + family.getNameAsString() + "', REPLICATION_SCOPE => 1}")
            .toList();
    return descriptor
        .filter(table -> !unshipped.isEmpty())
        .map(TableDescriptor::getTableName)
        .map(
            table ->
                "Region servers do not send all the families of table "
                    + table
                    + " that are read. An administrator runs alter '"
                    + table
                    + "', "
                    + String.join(", ", unshipped)
                    + " in the HBase shell. Any other peer that takes all tables then gets them"
                    + " too.");
  }
}
