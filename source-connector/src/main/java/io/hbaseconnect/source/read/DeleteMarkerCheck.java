package io.hbaseconnect.source.read;

import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.source.config.ReadSettings;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.offset.SplitProgress;
import io.hbaseconnect.source.table.ServerClock;
import io.hbaseconnect.source.validation.DeleteMarkerRetention;
import java.util.Optional;
import java.util.OptionalLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * For keys that have no state: warns when deletes can be missed, or under {@code deletes=strict}
 * fails the task.
 */
public final class DeleteMarkerCheck {
  private static final Logger log = LoggerFactory.getLogger(DeleteMarkerCheck.class);

  private final ReadSettings settings;
  private final KeyRange split;
  private final SplitProgress progress;
  private final ServerClock clock;
  private boolean warned;

  public DeleteMarkerCheck(
      ReadSettings settings, KeyRange split, SplitProgress progress, ServerClock clock) {
    this.settings = settings;
    this.split = split;
    this.progress = progress;
    this.clock = clock;
  }

  /** Checks before the split's rows are brought up to the present. */
  void check(DeleteMarkerRetention retention) {
    if (!settings.follows() || settings.deletes() == ReadSettings.Deletes.IGNORE) {
      return;
    }
    long end = Math.min(clock.millis() - settings.delayMillis(), settings.timeEnd());
    OptionalLong oldest = progress.oldestSent(split);
    Optional<String> risk =
        (settings.needsDeleteMarkers() && end < settings.timeEnd()
                ? retention.danger()
                : Optional.<String>empty())
            .or(
                () ->
                    oldest.isEmpty()
                        ? Optional.empty()
                        : retention.overdue(end + settings.delayMillis() - oldest.getAsLong()));
    if (risk.isPresent() && settings.deletes() == ReadSettings.Deletes.STRICT) {
      throw new InvalidSetting(ReadSettings.DELETES, risk.get());
    } else if (risk.isPresent() && !warned && retention.danger().isEmpty()) {
      log.warn("{}", risk.get());
    }
    warned = risk.isPresent();
  }
}
