package io.hbaseconnect.source.progress;

import com.google.common.collect.ForwardingMap;
import java.util.Collections;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Every record carries an offset and Connect stores few, so one is spelled out on demand. */
public final class RecordOffset extends ForwardingMap<String, Object> {
  private final Progress progress;
  private final Supplier<Coverage> covered;
  private volatile @Nullable Map<String, Object> written;

  RecordOffset(Progress progress, Supplier<Coverage> covered) {
    this.progress = progress;
    this.covered = covered;
  }

  /** Notes that the worker has answered for the record. */
  public void answered() {
    progress.answered(covered);
  }

  @Override
  protected Map<String, Object> delegate() {
    Map<String, Object> offset = written;
    if (offset == null) {
      offset = Collections.unmodifiableMap(Offsets.write(progress.toStore(covered.get())));
      written = offset;
    }
    return offset;
  }
}
