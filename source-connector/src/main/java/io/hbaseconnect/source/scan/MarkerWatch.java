package io.hbaseconnect.source.scan;

import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.source.config.ReadSettings;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Warns when deletes can be missed, or under {@code deletes=strict} fails the task. */
final class MarkerWatch {
  private static final Logger log = LoggerFactory.getLogger(MarkerWatch.class);

  private final ReadSettings settings;
  private boolean warned;

  MarkerWatch(ReadSettings settings) {
    this.settings = settings;
  }

  /** Checks before rows that were sent as of {@code oldest} are brought up to {@code end}. */
  void check(MarkerRetention retention, long oldest, long end) {
    if (!settings.follows() || settings.deletes() == ReadSettings.Deletes.IGNORE) {
      return;
    }
    Optional<String> risk =
        (end < settings.timeEnd() ? retention.danger() : Optional.<String>empty())
            .or(() -> retention.overdue(end + settings.delayMillis() - oldest));
    if (risk.isPresent() && settings.deletes() == ReadSettings.Deletes.STRICT) {
      throw new InvalidSetting(ReadSettings.DELETES, risk.get());
    } else if (risk.isPresent() && !warned) {
      log.warn("{}", risk.get());
    }
    warned = risk.isPresent();
  }
}
