package io.hbaseconnect.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;
import static org.awaitility.Awaitility.await;

import io.hbaseconnect.e2e.fixture.Alone;
import io.hbaseconnect.sandbox.Project;
import io.hbaseconnect.sandbox.client.ConnectClient;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code ./demo} as a user does. Each run has servers of its own. */
@Timeout(300)
@Alone
class DemoIT {
  @TempDir Path folder;
  private Process demo;

  @AfterEach
  void endDemo() {
    demo.destroyForcibly();
  }

  @Test
  void untidyFileMakesTheRoundTripAndLeavesNoProcess() throws Exception {
    Files.writeString(
        folder.resolve("my places.jsonl"),
        """
        \uFEFF{"post code": 8001, "name": "Zürich", "area": 88, "lakes": ["Zürichsee"], "n": 1.5}\r
        \r
        {"post code": "0150", "name": "Oslo", "area": 454.1, "capital": true, "note": 1}\r
        {"post code": "SW1", "name": "", "note": "none", "mayor": null, "n": 9007199254740993}\r
        {"post code": "long", "serial": 18446744073709551615, "rate": 1234567.123456789012345}\r
        {"post code": "only a key"}\r
        """);

    start("my places.jsonl", "--key", "post code");
    List<ProcessHandle> servers = awaitServers("HBase is ready");

    assertThat(demo.waitFor()).as(this::output).isZero();
    assertThat(output())
        .contains(
            "d:name=Zürich",
            "5 records came back",
            "d:serial=18446744073709551615",
            "Zürich (updated)",
            "as a tombstone")
        .endsWith("The topic and the table agree.\n");
    assertThat(servers).noneMatch(ProcessHandle::isAlive);
  }

  @Test
  @Tag("long")
  void keepLeavesTheServersUpUntilTheDemoIsEnded() throws Exception {
    start("--keep", "--log");
    List<ProcessHandle> servers = awaitServers("Try: curl");

    var url = Pattern.compile("curl '(.+)'").matcher(output()).results().findFirst().orElseThrow();
    assertThat(new ConnectClient(URI.create(url.group(1))).connectors())
        .containsExactlyInAnyOrder("hbase-sink", "hbase-source");

    demo.destroy();
    demo.waitFor();
    assertThat(servers).noneMatch(ProcessHandle::isAlive);
  }

  @Test
  @Tag("long")
  void serversEndWhenTheDemoIsKilled() throws Exception {
    start();
    List<ProcessHandle> servers = awaitServers("is ready");

    demo.destroyForcibly();

    // An orphan that has ended stays listed, without its command, until the system collects it.
    await().until(() -> servers.stream().allMatch(server -> server.info().command().isEmpty()));
  }

  @Test
  void badFileIsRefusedBeforeAnyServerStarts() throws Exception {
    Files.writeString(folder.resolve("twice.jsonl"), "{\"id\": 1}\n{\"id\": 1}\n");

    start("twice.jsonl");

    assertThat(demo.waitFor()).isEqualTo(2);
    assertThat(output())
        .contains("twice.jsonl: line 2", "same value as on line 1")
        .doesNotContain("Starting");
  }

  @Test
  void missingFileIsRefused() throws Exception {
    start("absent.jsonl");

    assertThat(demo.waitFor()).isEqualTo(2);
    assertThat(output()).contains("cannot read absent.jsonl");
  }

  private void start(String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(arguments));
    command.add(0, Project.current().root().resolve("demo").toString());
    demo =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("output").toFile())
            .start();
  }

  /**
   * The servers' processes, once the demo has printed this text. The shell commands that Hadoop
   * runs now and then, in the demo and in HBase, are not among them.
   */
  private List<ProcessHandle> awaitServers(String text) {
    await().atMost(Duration.ofMinutes(4)).until(() -> !demo.isAlive() || output().contains(text));
    List<ProcessHandle> servers = demo.children().filter(DemoIT::isServer).toList();
    assertThat(servers).as(this::output).hasSize(3);
    return servers;
  }

  /** By an early flag, as the system cuts a long command line short. */
  private static boolean isServer(ProcessHandle process) {
    return process.info().commandLine().orElse("").contains("-Djava.rmi.server.hostname=");
  }

  private String output() {
    return contentOf(folder.resolve("output").toFile(), UTF_8);
  }
}
