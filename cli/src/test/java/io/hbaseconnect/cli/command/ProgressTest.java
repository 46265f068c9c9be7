package io.hbaseconnect.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ProgressTest {
  private final StringWriter err = new StringWriter();
  private Duration now = Duration.ZERO;

  @Test
  void logGetsALineEveryFewSecondsWithTheTimeLeft() {
    try (Progress.Gauge gauge = progress(false).gauge("row", 1000)) {
      gauge.advance(50);
      now = Duration.ofSeconds(20);
      gauge.advance(50);
      gauge.advance(50);
      now = Duration.ofMinutes(5);
      gauge.advance(1000);
    }
    assertThat(err.toString().lines())
        .containsExactly(
            "100 of about 1,000 rows (10%), and about 3 minutes left.", "1,150 rows so far.");
  }

  @Test
  void terminalGetsOneLineThatIsClearedAtTheEnd() {
    try (Progress.Gauge gauge = progress(true).gauge("row", 1000)) {
      gauge.advance(250);
    }
    assertThat(err.toString())
        .contains("\rrows  25%", "250/1000")
        .doesNotContain("\n")
        .endsWith(" \r");
  }

  private Progress progress(boolean interactive) {
    Ticker ticker =
        new Ticker() {
          @Override
          public long read() {
            return now.toNanos();
          }
        };
    return new Progress(
        new Terminal(
            InputStream.nullInputStream(),
            new PrintWriter(Writer.nullWriter()),
            new PrintWriter(err)),
        ticker,
        interactive);
  }
}
