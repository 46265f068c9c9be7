package io.hbaseconnect.cli.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.cli.command.Outcome;
import io.hbaseconnect.cli.command.Progress;
import io.hbaseconnect.cli.command.Terminal;
import io.hbaseconnect.cli.compare.Example;
import io.hbaseconnect.cli.compare.Findings;
import io.hbaseconnect.cli.compare.Verdict;
import io.hbaseconnect.cli.spill.Fact;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

class VerificationTest {
  private final Mirror mirror = new Mirror();

  @Test
  void eachKindOfDifferenceIsCountedOnce() throws Exception {
    mirror.table.putAll(Map.of("equal", "1", "missing", "1", "different", "1"));
    mirror.send(
        "equal", "0", "equal", "1", "extra", "1", "different", "2", "gone", "1", "gone", "");
    assertThat(verify(false).json())
        .contains("\"equal\":1,\"missing\":1,\"extra\":1,\"different\":1,\"unjudged\":{}");
  }

  @Test
  void rowThatIsUnderWayIsNoDifference() throws Exception {
    mirror.table.put("a", "1");
    mirror.whileAwaited = () -> mirror.send("a", "1");
    assertThat(verify(false).outcome()).isEqualTo(Outcome.SUCCESS);
  }

  @Test
  void rowThatNeverRestsIsNeitherEqualNorDifferent() throws Exception {
    mirror.table.put("a", "1");
    mirror.whileAwaited =
        () -> {
          mirror.send("a", mirror.table.get("a"));
          mirror.table.merge("a", "1", String::concat);
        };
    Findings findings = verify(false);
    assertThat(findings.count(Verdict.CHANGING)).isOne();
    assertThat(findings.outcome()).isEqualTo(Outcome.UNDECIDED);
  }

  @Test
  void connectorThatIsBehindLeavesRowsUndecidedAndOneThatHasStoppedDoesNot() throws Exception {
    mirror.table.put("a", "1");
    mirror.pace = Pipeline.Pace.BEHIND;
    assertThat(verify(false).json()).contains("\"result\":\"undecided\"", "\"late\":1");
    mirror.pace = Pipeline.Pace.STOPPED;
    assertThat(verify(false).json()).contains("\"missing\":1", "not running");
  }

  @Test
  void onlyARowThatEndsEqualCountsAsRepaired() throws Exception {
    mirror.table.putAll(Map.of("a", "1", "stuck", "1"));
    mirror.send("extra", "1");
    Findings findings = verify(true);
    assertThat(findings.json()).contains("\"missing\":2,\"extra\":1", "\"repaired\":2");
    assertThat(findings.lines())
        .containsExactly(
            "Repaired:",
            "  missing: a of table t",
            "  extra: extra of table t",
            "Still wrong:",
            "  missing: stuck of table t",
            "                   found      repaired   still wrong",
            "equal                  0",
            "missing                2             1             1",
            "extra                  1             1             0",
            "different              0             0             0",
            "The topic and the table disagree on 1 row.");
    assertThat(findings.outcome()).isEqualTo(Outcome.PIPELINE_WRONG);
  }

  private Findings verify(boolean repairs) throws Exception {
    Findings findings = new Findings(1);
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    mirror.read = 0;
    try (Verification verification =
        new Verification(
            mirror,
            new Verification.Limits(key -> true, Duration.ZERO, Duration.ZERO),
            new Progress(new Terminal(InputStream.nullInputStream(), nowhere, nowhere)))) {
      verification.run(findings, repairs);
    }
    return findings;
  }

  /** A topic that should hold a table's rows. An empty value is a tombstone. */
  private static final class Mirror implements Pipeline {
    final Map<String, String> table = new HashMap<>();
    final List<Fact> topic = new ArrayList<>();
    int read;
    Pace pace = Pace.CAUGHT_UP;
    Runnable whileAwaited = () -> {};

    void send(String... keysAndValues) {
      for (int i = 0; i < keysAndValues.length; i += 2) {
        topic.add(new Fact(Bytes.toBytes(keysAndValues[i]), Bytes.toBytes(keysAndValues[i + 1])));
      }
    }

    @Override
    public void readTopics(Consumer<Fact> facts) {
      topic.subList(read, topic.size()).forEach(facts);
      read = topic.size();
    }

    @Override
    public void scanTables(Consumer<Fact> facts) {
      table.forEach(
          (key, value) -> facts.accept(new Fact(Bytes.toBytes(key), Bytes.toBytes(value))));
    }

    @Override
    public void fetch(List<Fact> addresses, Consumer<Fact> facts) {
      for (Fact address : addresses) {
        String value = table.get(Bytes.toString(address.body()));
        if (value != null) {
          facts.accept(new Fact(address.key(), Bytes.toBytes(value)));
        }
      }
    }

    @Override
    public Pace awaitConnector(Duration limit) {
      whileAwaited.run();
      return pace;
    }

    @Override
    public KeyComparison compare(byte[] key, byte[] inTable) {
      return new KeyComparison() {
        private byte[] last = ABSENT;

        @Override
        public void add(byte[] inTopic) {
          last = inTopic;
        }

        @Override
        public Verdict verdict() {
          return Arrays.equals(last, inTable)
              ? (last.length == 0 ? Verdict.GONE : Verdict.EQUAL)
              : last.length == 0
                  ? Verdict.MISSING
                  : inTable.length == 0 ? Verdict.EXTRA : Verdict.DIFFERENT;
        }

        @Override
        public byte[] address() {
          return key;
        }

        @Override
        public Example example() {
          return new Example(verdict(), TableName.valueOf("t"), Bytes.toString(key), List.of());
        }

        @Override
        public boolean repair() {
          if (!Bytes.toString(key).equals("stuck")) {
            topic.add(new Fact(key, inTable));
          }
          return true;
        }
      };
    }

    @Override
    public void finishRepairs() {}

    @Override
    public void close() {}
  }
}
