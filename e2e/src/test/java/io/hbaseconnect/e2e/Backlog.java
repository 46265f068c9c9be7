package io.hbaseconnect.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.hbaseconnect.e2e.fixture.Message;
import io.hbaseconnect.e2e.fixture.Scenario;
import io.hbaseconnect.e2e.fixture.Sink;
import io.hbaseconnect.e2e.fixture.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;

/** A topic that is long enough for bulk loads, with overwrites and deletes, and what it leaves. */
final class Backlog {
  /** A warning in the worker's log does not say whose load it is about. */
  static final String LOCK = "bulk loads";

  private static final int RECORDS = 30_000;

  private final Scenario scenario;
  private final Map<String, Map<String, String>> rows = new HashMap<>();

  /** Fills the scenario's topic. */
  Backlog(Scenario scenario) {
    this.scenario = scenario;
    Random random = new Random(3);
    List<Message> messages = new ArrayList<>();
    for (int i = 0; i < RECORDS; i++) {
      String key = HexFormat.of().toHexDigits((i / 2 + random.nextInt(2000)) * 0x9E3779B1);
      if (random.nextInt(20) == 0) {
        messages.add(Message.tombstone(key));
        rows.remove(key);
      } else {
        messages.add(Message.json(key, "{a: 'v" + i + "'}"));
        rows.put(key, Map.of("d:a", "v" + i));
      }
    }
    scenario.topic().send(messages);
  }

  /** Waits until the sink has committed it, and checks that it has given up no load. */
  void assertLoaded(Sink sink, Table table) {
    assertWritten(sink, table);
    assertThat(warnings("goes on with puts")).isEmpty();
    assertThat(sink.metric("bulk-loaded")).isGreaterThan(RECORDS / 4);
    assertThat(sink.metric("bulk-gathered")).isZero();
  }

  /** The same for a sink that has used puts, and said so in one warning with these words. */
  void assertPut(Sink sink, Table table, String... words) {
    assertWritten(sink, table);
    assertThat(warnings("goes on with puts|uses only puts|So it gets puts"))
        .singleElement()
        .asString()
        .contains(words);
    assertThat(sink.metric("bulk-loaded")).isZero();
  }

  void assertWritten(Sink sink, Table table) {
    sink.awaitCommitted(Duration.ofMinutes(3));
    assertThat(table.rows()).isEqualTo(rows);
  }

  private List<String> warnings(String regex) {
    return Splitter.on('\n')
        .splitToStream(scenario.workerLog())
        .filter(line -> line.contains("WARN"))
        .filter(Pattern.compile(regex).asPredicate())
        .toList();
  }
}
