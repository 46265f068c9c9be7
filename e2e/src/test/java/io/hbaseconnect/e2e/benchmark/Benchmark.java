package io.hbaseconnect.e2e.benchmark;

import io.hbaseconnect.sandbox.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Runs the named parts, or all, and writes a table and a chart to {@code e2e/target/benchmark}. */
public final class Benchmark {
  private Benchmark() {}

  public static void main(String[] arguments) throws IOException {
    Map<String, Consumer<Bench>> parts = new LinkedHashMap<>();
    parts.put("put", SinkRaces::put);
    parts.put("backfill", Backfills::measure);
    parts.put("backfill-memory", Backfills::memory);
    parts.put("shapes", SinkRaces::shapes);
    parts.put("updates", SinkRaces::updates);
    parts.put("increments", SinkRaces::increments);
    parts.put("source", SourceRaces::snapshot);
    parts.put("polls", SourceRaces::pollCycles);
    parts.put("following", Following::busy);
    parts.put("idle", Following::idle);
    parts.put("sweep", Sweeps::measure);
    parts.put("log-full-speed", LogCapture::keepUp);
    parts.put("latency", Latency::measure);
    parts.put("delay", SinkRaces::delay);
    parts.put("modes", bench -> new SinkKinds(bench).modes());
    parts.put("envelopes", bench -> new SinkKinds(bench).envelopes());
    parts.put("records", bench -> new SinkKinds(bench).shapes());
    parts.put("tables", bench -> new SinkKinds(bench).manyTables());
    parts.put("lookup", bench -> new SinkKinds(bench).lookup());
    parts.put("commands", Commands::measure);
    parts.put("sources", bench -> new SourceKinds(bench).measure());
    parts.put("avro", bench -> new SinkKinds(bench).avro());
    parts.put("memory", Memory::measure);
    if (!parts.keySet().containsAll(List.of(arguments))) {
      System.err.println("The parts are " + String.join(", ", parts.keySet()) + ".");
      System.exit(2);
    } else if (arguments.length > 0) {
      parts.keySet().retainAll(List.of(arguments));
    }
    Path folder = Project.current().root().resolve("e2e/target/benchmark");
    try (Bench bench =
        new Bench(folder, Integer.getInteger("rows", 200_000), Integer.getInteger("rounds", 5))) {
      for (Consumer<Bench> part : parts.values()) {
        part.accept(bench);
        Files.writeString(folder.resolve("results.md"), bench.report.table());
        Files.writeString(folder.resolve("performance.svg"), bench.report.chart());
      }
      System.out.println(bench.report.table());
    }
  }
}
