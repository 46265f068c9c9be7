package io.hbaseconnect.source.scan;

import io.hbaseconnect.common.connection.Cluster;
import io.hbaseconnect.source.config.SourceConfig;
import io.hbaseconnect.source.progress.Delivery;
import java.util.function.Supplier;

/** What the readers of one task share. */
record TaskTools(
    SourceConfig config,
    int task,
    Supplier<Delivery> delivery,
    Cluster cluster,
    ServerClock clock,
    Outbox outbox) {}
