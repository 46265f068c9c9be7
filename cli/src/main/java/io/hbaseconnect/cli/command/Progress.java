package io.hbaseconnect.cli.command;

import com.google.common.base.Ticker;
import java.time.Duration;
import java.util.function.Supplier;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** Tells every few seconds how far a long piece of work has come. */
public final class Progress {
  private static final Duration INTERVAL = Duration.ofSeconds(5);

  /** The launcher sets it, as Java cannot tell whether standard error is a terminal. */
  private static final String INTERACTIVE = "hbase.connect.interactive";

  private static final int BAR_WIDTH = 79;

  private final Terminal terminal;
  private final Ticker ticker;
  private final boolean interactive;
  private long toldAt;

  public Progress(Terminal terminal) {
    this(terminal, Ticker.systemTicker(), Boolean.getBoolean(INTERACTIVE));
  }

  Progress(Terminal terminal, Ticker ticker, boolean interactive) {
    this.terminal = terminal;
    this.ticker = ticker;
    this.interactive = interactive;
    toldAt = ticker.read();
  }

  /** Says at once what begins now. */
  public void begin(String step) {
    terminal.note(step);
    toldAt = ticker.read();
  }

  /** Cheap enough to be called for each row. */
  public void tell(Supplier<String> state) {
    if (ticker.read() - toldAt > INTERVAL.toNanos()) {
      begin(state.get());
    }
  }

  /** The total can be an estimate. Nothing else may be printed until the gauge is closed. */
  public Gauge gauge(String noun, long total) {
    return new Gauge(noun, total);
  }

  /** Counted work: one updating line on a terminal, and else a line every few seconds. */
  public final class Gauge implements AutoCloseable {
    private final String noun;
    private final long total;
    private final long startedAt = ticker.read();
    private final @Nullable ProgressBar bar;
    private long done;

    private Gauge(String noun, long total) {
      this.noun = noun;
      this.total = total;
      bar =
          interactive
              ? ProgressBar.builder()
                  .setTaskName(noun + "s")
                  .setInitialMax(total)
                  .setStyle(ProgressBarStyle.ASCII)
                  .setUpdateIntervalMillis(250)
                  .setConsumer(new DelegatingProgressBarConsumer(this::draw, BAR_WIDTH))
                  .build()
              : null;
    }

    /** Cheap enough to be called for each row. */
    public void advance(long steps) {
      done += steps;
      if (bar == null) {
        tell(this::state);
      } else {
        // Past the estimate, the bar shows that the end is not known.
        bar.maxHint(done > total ? -1 : total).stepTo(done);
      }
    }

    @Override
    public void close() {
      if (bar != null) {
        bar.close();
        draw(" ".repeat(BAR_WIDTH) + "\r");
      }
    }

    private void draw(String line) {
      terminal.err().print("\r" + line);
      terminal.err().flush();
    }

    private String state() {
      if (done == 0 || done >= total) {
        return Words.count(done, noun) + " so far.";
      }
      double millisEach = (ticker.read() - startedAt) / 1e6 / done;
      return "%s of about %s (%d%%), and about %s left."
          .formatted(
              Words.number(done),
              Words.count(total, noun),
              done * 100 / total,
              Words.span((long) (millisEach * (total - done))));
    }
  }
}
