package io.hbaseconnect.cli.verify;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Doubles;
import io.hbaseconnect.cli.command.ConfigCommand;
import io.hbaseconnect.cli.command.ConfigFile;
import io.hbaseconnect.cli.command.Mistake;
import io.hbaseconnect.cli.command.Outcome;
import io.hbaseconnect.cli.command.Progress;
import io.hbaseconnect.cli.command.RangeOptions;
import io.hbaseconnect.cli.compare.Findings;
import io.hbaseconnect.cli.worker.KafkaOption;
import io.hbaseconnect.cli.worker.RecordConverters;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.sink.config.SinkConfig;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command {@code verify}. */
@Command(
    name = "verify",
    description = "Compares a connector's table with its topic, row by row, while writes go on.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  hbase-connect verify source.json --worker-config worker.properties",
      "  hbase-connect verify sink.json --worker-config worker.properties --repair --yes",
      "",
      "The exit code is 0 if they agree, 3 if not, and 4 if not everything could be judged."
    })
public final class VerifyCommand extends ConfigCommand {
  private static final Duration PAUSE = Duration.ofSeconds(2);

  @Mixin KafkaOption kafka = new KafkaOption();
  @Mixin RangeOptions chosen = new RangeOptions();

  @Option(
      names = "--sample",
      paramLabel = "PERCENT",
      description = "Compare only this share of the keys, the same each time.")
  String sample = "100";

  @Option(
      names = "--ignore",
      paramLabel = "NAME",
      description =
          "Leave out a sink's column, as family:qualifier, or a source's field. Can be repeated.")
  Set<String> ignored = new LinkedHashSet<>();

  @Option(
      names = "--examples",
      paramLabel = "N",
      description = "Show so many rows for each kind of difference. By default 5.")
  int examples = 5;

  @Option(
      names = "--wait",
      paramLabel = "SECONDS",
      description = "How long the connector may take to catch up. By default 90.")
  int waitSeconds = 90;

  @Option(
      names = "--repair",
      description =
          "Have the running source send the rows that differ, or show what mends a sink's rows.")
  boolean repair;

  @Option(
      names = "--delete-extra",
      description = "With --repair, also remove a sink's rows that no record names.")
  boolean deleteExtra;

  @Option(
      names = "--allow-bad-records",
      description = "Take it that a sink has refused each bad record that it has committed past.")
  boolean allowBadRecords;

  @Option(names = "--yes", description = "With --repair, write those rows of a sink.")
  boolean confirmed;

  @Override
  protected Outcome run(ConfigFile config) throws IOException, InterruptedException {
    double percent = percent();
    if (confirmed && !repair) {
      throw new Mistake("--yes confirms --repair. Give both, or neither.");
    } else if (deleteExtra && !repair) {
      throw new Mistake("--delete-extra is a part of --repair. Give that too.");
    } else if ((deleteExtra || allowBadRecords) && !config.isSink()) {
      throw new Mistake("--delete-extra and --allow-bad-records are for a sink. Leave them out.");
    } else if (examples < 0 || examples > 10_000 || waitSeconds < 0) {
      throw new Mistake("--examples is from 0 to 10000, and --wait is at least 0.");
    }
    worker = kafka.applyTo(worker);
    worker.kafkaAccess(config.settings());
    Findings findings = new Findings(examples);
    if (percent < 100) {
      findings.note("This is a sample of " + sample.replace("%", "").strip() + "% of the keys.");
    }
    if (!ignored.isEmpty()) {
      findings.note("Left out by --ignore: " + String.join(", ", ignored) + ".");
    }
    verify(config, percent, findings);
    (json ? List.of(findings.json()) : findings.lines()).forEach(terminal::print);
    return findings.outcome();
  }

  private void verify(ConfigFile config, double percent, Findings findings)
      throws InterruptedException {
    RecordConverters converters = RecordConverters.load(worker, config.settings());
    Progress progress = new Progress(terminal);
    long chosenHashes = (long) (percent / 100 * (1L << 32));
    Predicate<byte[]> sampled =
        key ->
            percent == 100 || Hashing.murmur3_32_fixed().hashBytes(key).padToLong() < chosenHashes;
    Verification.Limits limits =
        new Verification.Limits(sampled, PAUSE, Duration.ofSeconds(waitSeconds));
    try (HBaseClient client = config.connect();
        Pipeline pipeline =
            open(
                config,
                new VerifyContext(
                    config.settings(),
                    worker,
                    converters,
                    client,
                    chosen,
                    ignored,
                    findings,
                    progress));
        Verification verification = new Verification(pipeline, limits, progress)) {
      verification.run(findings, repair);
    }
  }

  private Pipeline open(ConfigFile config, VerifyContext context) throws InterruptedException {
    return config.isSink()
        ? new VerifiedSink(
            context,
            new SinkConfig(config.settings()),
            new SinkRepairs(
                context,
                confirmed,
                deleteExtra,
                (row, formats) -> terminal.print(json ? row.json(formats) : row.text(formats))),
            allowBadRecords)
        : new VerifiedSource(context, repair);
  }

  private double percent() {
    Double percent = Doubles.tryParse(sample.replace("%", "").strip());
    if (percent == null || !(percent > 0 && percent <= 100)) {
      throw new Mistake("--sample is a percentage above 0, such as 1 or 0.5.");
    }
    return percent;
  }
}
