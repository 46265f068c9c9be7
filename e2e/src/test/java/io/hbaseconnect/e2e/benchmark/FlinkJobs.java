package io.hbaseconnect.e2e.benchmark;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;

/** Flink SQL that copies the benchmark's records to a table, or back. */
final class FlinkJobs {
  private FlinkJobs() {}

  static List<String> put(Bench bench, String topic, String table) {
    return job(bench, topic, table, "copy SELECT id, ROW(" + fields("%s") + ") FROM records");
  }

  static List<String> scan(Bench bench, String table, String topic) {
    return job(bench, topic, table, "records SELECT id, " + fields("d.%s") + " FROM copy");
  }

  private static List<String> job(Bench bench, String topic, String table, String insert) {
    String typed = fields("%s STRING");
    return List.of(
        "SET 'table.exec.sink.upsert-materialize' = 'NONE'",
        "CREATE TABLE records (id STRING, "
            + typed
            + ") WITH ('connector' = 'kafka', 'topic' = '"
            + topic
            + "', 'properties.bootstrap.servers' = '"
            + bench.sandbox.kafka().address()
            + "', 'scan.startup.mode' = 'earliest-offset', 'scan.bounded.mode' = 'latest-offset',"
            + " 'key.fields' = 'id', 'key.format' = 'raw', 'value.format' = 'json',"
            + " 'value.fields-include' = 'EXCEPT_KEY')",
        "CREATE TABLE copy (id STRING, d ROW<"
            + typed
            + ">, PRIMARY KEY (id) NOT ENFORCED) WITH ('connector' = 'hbase-2.2', 'table-name' = '"
            + table
            + "', 'zookeeper.quorum' = '"
            + bench.sandbox.hbase().zookeeperAddress()
            + "')",
        "INSERT INTO " + insert);
  }

  private static String fields(String form) {
    return IntStream.range(0, Load.FIELDS)
        .mapToObj(field -> form.replace("%s", "c" + field))
        .collect(joining(", "));
  }
}
