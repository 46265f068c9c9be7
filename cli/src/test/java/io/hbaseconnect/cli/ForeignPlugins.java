package io.hbaseconnect.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;

/** A converter, a transform and a config provider in com.example, which no class path has. */
final class ForeignPlugins {
  private static final String HEAD =
      """
      package com.example;
      import java.util.*;
      import org.apache.kafka.common.config.*;
      import org.apache.kafka.connect.data.*;
      import org.apache.kafka.connect.sink.SinkRecord;
      """;
  private static final Map<String, String> SOURCES =
      Map.of(
          "Reversing",
          """
          public class Reversing implements org.apache.kafka.connect.storage.Converter {
            public void configure(Map<String, ?> settings, boolean isKey) {}
            public byte[] fromConnectData(String topic, Schema schema, Object value) {
              return new StringBuilder(value.toString()).reverse().toString().getBytes();
            }
            public SchemaAndValue toConnectData(String topic, byte[] bytes) {
              return new SchemaAndValue(null, new StringBuilder(new String(bytes)).reverse().toString());
            }
          }
          """,
          "Archive",
          """
          public class Archive implements org.apache.kafka.connect.transforms.Transformation<SinkRecord> {
            public void configure(Map<String, ?> settings) {}
            public ConfigDef config() { return new ConfigDef(); }
            public void close() {}
            public SinkRecord apply(SinkRecord r) {
              return r.newRecord(r.topic() + "_archive", 0, r.keySchema(), r.key(), r.valueSchema(), r.value(), null);
            }
          }
          """,
          "Upper",
          """
          public class Upper implements org.apache.kafka.common.config.provider.ConfigProvider {
            public void configure(Map<String, ?> settings) {}
            public void close() {}
            public ConfigData get(String path) { return get(path, Set.of()); }
            public ConfigData get(String path, Set<String> keys) {
              Map<String, String> values = new HashMap<>();
              keys.forEach(key -> values.put(key, key.toUpperCase(Locale.ROOT)));
              return new ConfigData(values);
            }
          }
          """);

  private ForeignPlugins() {}

  /** Builds their jar, and returns the folder for plugin.path. */
  static Path install(Path folder) throws IOException {
    String classes = folder.resolve("classes").toString();
    List<String> arguments =
        new ArrayList<>(
            List.of("-proc:none", "-cp", System.getProperty("java.class.path"), "-d", classes));
    for (Map.Entry<String, String> source : SOURCES.entrySet()) {
      arguments.add(
          Files.writeString(folder.resolve(source.getKey() + ".java"), HEAD + source.getValue())
              .toString());
    }
    run("javac", arguments.toArray(String[]::new));
    Path plugins = Files.createDirectory(folder.resolve("plugins"));
    run("jar", "cf", plugins.resolve("example.jar").toString(), "-C", classes, ".");
    return plugins;
  }

  private static void run(String tool, String... arguments) {
    assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }
}
