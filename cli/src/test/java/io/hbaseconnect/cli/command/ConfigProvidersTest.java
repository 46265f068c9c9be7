package io.hbaseconnect.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConfigProvidersTest {
  @TempDir Path folder;

  private Path values;
  private WorkerConfig worker;

  @BeforeEach
  void nameProviders() throws IOException {
    values = Files.writeString(folder.resolve("values"), "host=zk\nport=2181");
    worker =
        new WorkerConfig(
            Map.of(
                "config.providers", "vault, file, dir",
                "config.providers.vault.class", "com.example.OnlyOnTheWorker",
                "config.providers.file.class",
                    "org.apache.kafka.common.config.provider.FileConfigProvider",
                "config.providers.dir.class", "DirectoryConfigProvider"));
  }

  @Test
  void onlyTheProvidersThatAreUsedAreLoaded() throws IOException {
    Files.writeString(folder.resolve("root"), "/hbase");
    String address = "${file:@:host}:${file:@:port}".replace("@", values.toString());

    assertThat(worker.resolve(Map.of("address", address + "${dir:" + folder + ":root}")))
        .isEqualTo(Map.of("address", "zk:2181/hbase"));
    assertThatThrownBy(() -> worker.resolve(Map.of("key", "${vault:path:key}")))
        .hasMessageStartingWith("config.providers.vault.class: Cannot load");
  }

  @Test
  void variablesWithoutAValueStayAndAreKnown() {
    Map<String, String> given =
        Map.of("table", "${topic}", "provider", "${env:X}", "key", "${file:" + values + ":none}");

    ConfigFile resolved = new ConfigFile(worker.resolve(given));

    assertThat(resolved.settings()).isEqualTo(given);
    assertThat(resolved.unresolvedKeys()).containsExactly("key", "provider");
  }

  @Test
  void fileThatThisMachineLacksIsNamedWithItsSetting() {
    assertThatThrownBy(() -> worker.resolve(Map.of("port", "${file:" + values + "2:port}")))
        .isInstanceOf(Mistake.class)
        .hasMessageStartingWith("port: The config provider file fails on this machine")
        .hasMessageContaining(values + "2");
  }

  @Test
  void providerGetsItsParameters() throws IOException {
    Path allowed = Files.createDirectory(folder.resolve("allowed"));
    Map<String, String> given = Map.of("port", "${file:" + values + ":port}");

    assertThat(
            worker
                .with("config.providers.file.param.allowed.paths", allowed.toString())
                .resolve(given))
        .isEqualTo(given);
  }

  @Test
  void workersOwnVariablesAreResolvedOnlyWhereTheyAreNeeded() {
    WorkerConfig own =
        worker
            .with("bootstrap.servers", "${file:" + values + ":host}:9092")
            .with("listeners.https.ssl.key.password", "${vault:path:key}");

    assertThat(own.kafkaAccess(Map.of())).isEqualTo(Map.of("bootstrap.servers", "zk:9092"));
  }
}
