package io.hbaseconnect.sink.bulk;

import io.hbaseconnect.common.connection.HBaseFailure;
import org.apache.hadoop.hbase.TableName;
import org.apache.kafka.common.KafkaException;

/**
 * Why a bulk load was not made.
 *
 * @param kind equal for the failures of one cause, whose messages differ in their paths and servers
 * @param reason one or more sentences
 */
record LoadFailure(String kind, String reason) {
  /** Only the connector's own messages are known to hold nothing of a record. */
  static LoadFailure of(TableName table, Throwable cause) {
    Throwable worded =
        cause instanceof KafkaException
            ? cause
            : HBaseFailure.of("bulk-load table " + table, cause);
    return new LoadFailure(
        cause instanceof HBaseFailure sorted ? sorted.verdict().name() : cause.getClass().getName(),
        String.valueOf(worded.getMessage()));
  }
}
