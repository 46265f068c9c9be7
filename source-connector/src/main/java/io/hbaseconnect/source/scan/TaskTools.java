package io.hbaseconnect.source.scan;

import io.hbaseconnect.common.connection.Cluster;
import io.hbaseconnect.source.config.SourceConfig;

/**
 * What the readers of one task share.
 *
 * @param transactional whether the worker sends their records in transactions
 */
record TaskTools(
    SourceConfig config,
    int task,
    boolean transactional,
    Cluster cluster,
    ServerClock clock,
    Outbox outbox) {}
