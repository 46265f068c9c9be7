package io.hbaseconnect.cli.worker;

import static org.apache.kafka.clients.CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG;

import io.hbaseconnect.cli.command.WorkerConfig;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option of the commands that talk to Kafka. */
public final class KafkaOption {
  @Option(
      names = "--bootstrap-server",
      paramLabel = "HOST:PORT",
      description = "Kafka's address, in place of the one in the worker's file.")
  @Nullable String bootstrapServer;

  public WorkerConfig applyTo(WorkerConfig worker) {
    return bootstrapServer == null
        ? worker
        : worker.with(BOOTSTRAP_SERVERS_CONFIG, bootstrapServer);
  }
}
