package io.hbaseconnect.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Longs;
import io.hbaseconnect.cli.JsonDocuments.Document;
import io.hbaseconnect.cli.command.ConfigCommand;
import io.hbaseconnect.cli.command.ConfigFile;
import io.hbaseconnect.cli.command.Mistake;
import io.hbaseconnect.cli.command.Outcome;
import io.hbaseconnect.cli.worker.TransformChain;
import io.hbaseconnect.common.catalog.CatalogEntry;
import io.hbaseconnect.common.codec.Json;
import io.hbaseconnect.common.config.MappingSettings;
import io.hbaseconnect.common.mapping.TableMapping;
import io.hbaseconnect.sink.change.BadRecord;
import io.hbaseconnect.sink.change.FatalRecord;
import io.hbaseconnect.sink.change.RowChange;
import io.hbaseconnect.sink.config.SinkConfig;
import io.hbaseconnect.sink.config.TopicConfig;
import io.hbaseconnect.sink.config.TopicConfigs;
import io.hbaseconnect.sink.input.RecordRouter;
import io.hbaseconnect.sink.input.RoutedRecord;
import io.hbaseconnect.sink.input.Routing;
import io.hbaseconnect.sink.input.Truncation;
import io.hbaseconnect.sink.translate.InferredTypes;
import io.hbaseconnect.sink.translate.RecordTranslator;
import io.hbaseconnect.sink.translate.TruncatePlan;
import io.hbaseconnect.sink.validation.SinkValidator;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.hadoop.hbase.TableName;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "preview",
    description =
        "Prints the mutations that a sink would make of some records, behind its converters and"
            + " transforms. It needs no cluster.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  hbase-connect preview sink.properties records.jsonl",
      "  echo '{\"id\": 1, \"name\": \"Ann\"}' | hbase-connect preview sink.json --key id",
      "  printf 'u1\\tnull\\n' | hbase-connect preview sink.json --keyed"
    })
final class PreviewCommand extends ConfigCommand {
  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "FILE",
      description =
          "Record values as JSON documents, one after another or in an array; null is a"
              + " tombstone. By default standard input.")
  @Nullable Path file;

  @Option(
      names = "--key",
      paramLabel = "FIELD",
      description = "Take each record's key from this field.")
  @Nullable String keyField;

  @Option(names = "--keyed", description = "Each line starts with its record's key and a tab.")
  boolean keyed;

  @Option(
      names = "--topic",
      paramLabel = "NAME",
      description = "The records' topic. By default the config's first.")
  @Nullable String topic;

  private final Map<String, Lane> lanes = new HashMap<>();
  private final List<InferredTypes> inferred = new ArrayList<>();

  /** How the records are written that have one topic after the transforms. */
  private record Lane(
      TopicConfig config, RecordRouter router, Function<TableName, RecordTranslator> translator) {}

  /** The text of each record in turn, and null at the end. */
  private interface Input {
    @Nullable Document next() throws IOException;
  }

  @Override
  protected boolean usesHCatalog(ConfigFile config) {
    return config.settings().getOrDefault(MappingSettings.COLUMNS, "").isBlank();
  }

  @Override
  protected Outcome run(ConfigFile given) throws IOException {
    if (!given.isSink()) {
      throw new Mistake("preview needs a sink's config. For a source's, use scan.");
    } else if (keyed && keyField != null) {
      throw new Mistake("Give either --key or --keyed.");
    }
    Map<String, String> settings = given.settings();
    SinkValidator.offline(settings).requirePassed();
    TopicConfigs topics = new TopicConfigs(settings);
    String name =
        topic != null
            ? topic
            : Splitter.on(',')
                .trimResults()
                .omitEmptyStrings()
                .splitToStream(settings.getOrDefault("topics", ""))
                .findFirst()
                .orElse("topic");
    LineRecords records = new LineRecords(worker, settings, name, keyed, keyField);
    try (TransformChain<SinkRecord> transforms = new TransformChain<>(worker, settings)) {
      records
          .caveat(topics.of(name).readsChangeEvents() || !transforms.isEmpty())
          .ifPresent(terminal::note);
      return Outcome.of(
          preview(records, transforms, own -> lane(topics.of(own), own, cellLimit(settings))));
    }
  }

  private Lane lane(TopicConfig config, String name, long cellLimit) {
    if (!config.mapping().hasMapping()) {
      terminal.note(
          "The config has no mapping.columns, so this shows the default mapping. A worker would"
              + " first look in the catalog.");
    }
    TableMapping tableMapping = config.tableMapping(null, name);
    Map<TableName, RecordTranslator> translators = new HashMap<>();
    return new Lane(
        config,
        new RecordRouter(config, name, terminal::note),
        table ->
            translators.computeIfAbsent(
                table,
                unused -> {
                  InferredTypes types = new InferredTypes(CatalogEntry.EMPTY);
                  inferred.add(types);
                  return new RecordTranslator(config, tableMapping, types, cellLimit);
                }));
  }

  private boolean preview(
      LineRecords records, TransformChain<SinkRecord> transforms, Function<String, Lane> newLane)
      throws IOException {
    long bad = 0;
    try (InputStream in = terminal.open(file)) {
      Input input = keyed ? lines(in) : new JsonDocuments(in)::next;
      for (Document next = input.next();
          next != null && !terminal.out().checkError();
          next = input.next()) {
        long line = next.line();
        List<String> refusals = new ArrayList<>();
        try {
          if (!next.text().isBlank()) {
            SinkRecord record = transforms.apply(records.of(line, next.text()));
            if (record == null) {
              showNothing(line, "drop", "the transforms drop it");
            } else {
              show(line, record, lanes.computeIfAbsent(record.topic(), newLane), refusals);
            }
          }
        } catch (BadRecord | FatalRecord | TransformChain.Failure e) {
          refusals.add(String.valueOf(e.getMessage()));
        }
        refusals.forEach(reason -> terminal.note("line " + line + ": " + reason));
        bad += refusals.isEmpty() ? 0 : 1;
      }
    } catch (CharacterCodingException | CharConversionException e) {
      throw new Mistake("The records are not UTF-8 text. Save them as UTF-8.");
    }
    if (bad > 0) {
      terminal.note(bad + (bad == 1 ? " record" : " records") + " cannot be written.");
    }
    return bad == 0;
  }

  private static Input lines(InputStream in) {
    LineNumberReader lines = new LineNumberReader(new InputStreamReader(in, UTF_8.newDecoder()));
    return () -> {
      String line = lines.readLine();
      return line == null ? null : new Document(lines.getLineNumber(), line);
    };
  }

  /** Site files are not read, as they may exist only on the workers. */
  private static long cellLimit(Map<String, String> settings) {
    Long limit = Longs.tryParse(settings.getOrDefault(SinkConfig.CELL_LIMIT, "").strip());
    return limit == null ? SinkConfig.DEFAULT_CELL_LIMIT : limit > 0 ? limit : Long.MAX_VALUE;
  }

  private void show(long line, Truncation truncation, TopicConfig config) {
    boolean applies = TruncatePlan.isPossible(truncation.kind(), config);
    String table = truncation.table().getNameAsString();
    terminal.print(
        json
            ? Json.text(
                ImmutableMap.of(
                    "line", line, "action", applies ? "truncate" : "fail", "table", table))
            : "line %d: %s, which %s table %s"
                .formatted(
                    line,
                    truncation,
                    applies ? "deletes its rows from" : "fails the task if its rows are in",
                    table));
  }

  /** Prints what a record does, and adds the reasons for what is refused. */
  private void show(long line, SinkRecord record, Lane lane, List<String> refusals) {
    Routing routing = lane.router.route(record);
    List<RowChange> shown = new ArrayList<>();
    routing.forEachRow(
        routed -> shown.addAll(show(line, routed, lane.translator.apply(routed.table()))),
        refusal -> refusals.add(String.valueOf(refusal.getMessage())),
        (routed, refusal) -> refusals.add(BadRecord.inRow(routed.row(), refusal.getMessage())));
    routing.followSchema(
        change -> {
          InferredTypes types = lane.translator.apply(change.table()).inferred();
          types.note(change);
          types.storeInMemory();
        },
        () ->
            inferred.stream()
                .flatMap(types -> types.entry().mirrored().keySet().stream())
                .collect(toSet()));
    routing.truncations().forEach(truncation -> show(line, truncation, lane.config));
    if (shown.isEmpty() && refusals.isEmpty() && routing.truncations().isEmpty()) {
      showNothing(line, "none", "changes nothing");
    }
  }

  private void showNothing(long line, String action, String words) {
    terminal.print(
        json
            ? Json.text(ImmutableMap.of("line", line, "action", action))
            : "line " + line + ": " + words);
  }

  private List<RowChange> show(long line, RoutedRecord routed, RecordTranslator translator) {
    List<RowChange> changes = translator.translateInMemory(routed);
    for (RowChange change : changes) {
      ChangeReport report =
          new ChangeReport(line, routed.table(), change, translator.inferred().entry());
      terminal.print(json ? report.json() : report.text());
    }
    return changes;
  }
}
