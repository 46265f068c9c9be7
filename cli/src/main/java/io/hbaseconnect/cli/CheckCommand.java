package io.hbaseconnect.cli;

import com.google.common.collect.ImmutableMap;
import io.hbaseconnect.cli.command.ConfigCommand;
import io.hbaseconnect.cli.command.ConfigFile;
import io.hbaseconnect.cli.command.Mistake;
import io.hbaseconnect.cli.command.Outcome;
import io.hbaseconnect.cli.command.WorkerConfig;
import io.hbaseconnect.cli.verify.RetentionWarnings;
import io.hbaseconnect.cli.worker.ConverterChoice;
import io.hbaseconnect.cli.worker.KafkaOption;
import io.hbaseconnect.cli.worker.TransformChain;
import io.hbaseconnect.common.codec.Json;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.sink.validation.SinkValidator;
import io.hbaseconnect.source.assignment.TableDiscovery;
import io.hbaseconnect.source.config.SourceConfig;
import io.hbaseconnect.source.validation.SourceValidator;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.hbase.TableName;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.storage.ConverterType;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "check",
    description =
        "Validates a config against its cluster, and says what would endanger a guarantee.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  hbase-connect check source.properties --strict",
      "  hbase-connect check source.properties --worker-config worker.properties",
      "",
      "With Kafka's address, it also checks that a source's topics keep their rows."
    })
final class CheckCommand extends ConfigCommand {
  @Mixin KafkaOption kafka = new KafkaOption();

  @Option(names = "--strict", description = "Fail on a warning too.")
  boolean strict;

  /** A fault of the entry is one of the results. */
  @Override
  protected boolean usesHCatalog(ConfigFile config) {
    return false;
  }

  @Override
  protected Outcome run(ConfigFile config) throws InterruptedException {
    worker = kafka.applyTo(worker);
    terminal.note("Checking the config against its cluster.");
    List<String> errors = new ArrayList<>(config.faults());
    errors.addAll(pluginFaults(config.settings()));
    List<String> unresolved = config.unresolvedKeys();
    List<String> warnings = errors.isEmpty() ? warnings(config.completed()) : List.of();
    if (json) {
      terminal.print(
          Json.text(
              ImmutableMap.of(
                  "valid",
                  errors.isEmpty(),
                  "errors",
                  errors,
                  "warnings",
                  warnings,
                  "unresolved",
                  unresolved)));
    } else {
      errors.forEach(error -> terminal.print("error: " + error));
      warnings.forEach(warning -> terminal.print("warning: " + warning));
      terminal.print(
          errors.isEmpty()
              ? "The config is valid."
              : unresolved.isEmpty()
                  ? "A worker would refuse the config."
                  : "The config cannot be judged until its variables are resolved.");
    }
    return Outcome.of(errors.isEmpty() && (warnings.isEmpty() || !strict));
  }

  /** What keeps the connector's own transforms, predicates and converters from being set up. */
  private List<String> pluginFaults(Map<String, String> settings) {
    List<String> faults = new ArrayList<>();
    for (ConverterType part : ConverterType.values()) {
      ConverterChoice own = ConverterChoice.of(part, WorkerConfig.NONE, settings);
      fault(() -> own.loadForTrial(worker.plugins())).ifPresent(faults::add);
    }
    if (TransformChain.unresolvedKeys(settings).isEmpty()) {
      fault(() -> tryTransforms(settings)).ifPresent(faults::add);
    } else {
      terminal.note("The transforms are not checked until their variables are resolved.");
    }
    return faults;
  }

  private void tryTransforms(Map<String, String> settings) {
    worker
        .plugins()
        .ifAtHand(() -> new TransformChain<SinkRecord>(worker, settings))
        .ifPresentOrElse(
            TransformChain::close,
            () ->
                terminal.note(
                    "The transforms are not checked. That needs a --worker-config whose"
                        + " plugin.path has them on this machine."));
  }

  private static Optional<String> fault(Runnable setUp) {
    try {
      setUp.run();
      return Optional.empty();
    } catch (Mistake | KafkaException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  private List<String> warnings(ConfigFile config) throws InterruptedException {
    List<String> warnings =
        new ArrayList<>(
            config.isSink()
                ? SinkValidator.warnings(config.settings())
                : SourceValidator.warnings(config.settings()));
    warnings.addAll(LoopWarnings.of(config, terminal::note));
    if (worker.knowsKafka() && !config.isSink()) {
      try (HBaseClient client = config.connect()) {
        List<TableName> tables = TableDiscovery.find(new SourceConfig(config.settings()), client);
        warnings.addAll(
            RetentionWarnings.of(
                config.settings(), tables, tables, client, worker, terminal::note));
      }
    }
    return warnings;
  }
}
