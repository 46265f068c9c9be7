package io.hbaseconnect.e2e.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableList;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.sandbox.ConfigFiles;
import io.hbaseconnect.sandbox.SandboxException;
import io.hbaseconnect.sandbox.client.TopicReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The command line, each time in a JVM of its own, beside a warm one that only reads the input. */
final class Commands {
  private Commands() {}

  static void measure(Bench bench) {
    bench.atTwoSizes("`verify`, beside reading both sides", 1, rows -> verify(bench, rows));
    bench.atTwoSizes("`preview`, beside parsing the lines", 1, rows -> preview(bench, rows));
    bench.report.row(
        "The command line's start, to preview one record",
        "%.1f s".formatted(preview(bench, 1).ours()),
        "",
        "",
        "",
        true);
  }

  private static Report.Seconds verify(Bench bench, int rows) {
    String topic = bench.newTopic(rows, i -> Load.json(i).getBytes(UTF_8));
    String table = bench.newTable();
    bench.sink(topic, table, Map.of());
    String worker = bench.sandbox.worker().configFile().toString();
    double ours = run(bench, "verify", config(bench, topic, table), "--worker-config", worker);
    double bare =
        Bench.seconds(
            () -> {
              try (TopicReader reader = bench.kafka.read(topic)) {
                Bench.require(
                    reader.readNew().size() == bench.countRows(table, 0), "rows are missing");
              }
            });
    bench.drop(table);
    bench.dropTopic(topic);
    return new Report.Seconds(ours, bare);
  }

  private static Report.Seconds preview(Bench bench, int rows) {
    Path file = bench.sandbox.logs().resolve("records.jsonl");
    List<String> lines = IntStream.range(0, rows).mapToObj(Load::json).toList();
    SandboxException.perform("write " + file, () -> Files.write(file, lines));
    return new Report.Seconds(
        run(bench, "preview", config(bench, "t", "t"), file.toString(), "--key", "c0"),
        Bench.seconds(
            () ->
                SandboxException.perform(
                    "read " + file,
                    () -> {
                      for (String line : Files.readAllLines(file)) {
                        BareLoops.put(new byte[1], "", BareLoops.JSON.readTree(line));
                      }
                    })));
  }

  private static String config(Bench bench, String topic, String table) {
    Map<String, String> settings = new HashMap<>(bench.sandbox.hbase().clientSettings());
    settings.putAll(Map.of("name", "timed", "connector.class", Scenario.SINK));
    settings.putAll(Map.of("topics", topic, "table.name.format", table));
    Path file = bench.sandbox.logs().resolve("timed.properties");
    ConfigFiles.writeProperties(file, settings);
    return file.toString();
  }

  private static double run(Bench bench, String... arguments) {
    ProcessBuilder command =
        new ProcessBuilder(
                ImmutableList.<String>builder()
                    .add("sh", bench.sandbox.commandLine().toString())
                    .add(arguments)
                    .build())
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(bench.sandbox.logs().resolve("command.log").toFile());
    return Bench.seconds(
        () ->
            Bench.require(
                SandboxException.attempt(arguments[0], () -> command.start().waitFor()) == 0,
                arguments[0] + " has failed; see command.log"));
  }
}
