package io.hbaseconnect.source.read;

import io.hbaseconnect.source.table.Cursor;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One cursor after another. Each is opened when the last has ended. */
final class ChainedCursor<T> implements Cursor<T> {
  private final Supplier<@Nullable Cursor<T>> parts;
  private final Runnable onClose;
  private @Nullable Cursor<T> current;

  /** The supplier gives null after the last part. */
  ChainedCursor(Supplier<@Nullable Cursor<T>> parts, Runnable onClose) {
    this.parts = parts;
    this.onClose = onClose;
  }

  static <P, T> Cursor<T> of(List<P> portions, Function<P, Cursor<T>> open) {
    Iterator<P> each = portions.iterator();
    return new ChainedCursor<>(() -> each.hasNext() ? open.apply(each.next()) : null, () -> {});
  }

  @Override
  public @Nullable T next() {
    while (true) {
      if (current != null) {
        T found = current.next();
        if (found != null) {
          return found;
        }
        current.close();
      }
      current = parts.get();
      if (current == null) {
        return null;
      }
    }
  }

  @Override
  public boolean awaitNext() {
    return current == null || current.awaitNext();
  }

  @Override
  public void close() {
    if (current != null) {
      current.close();
    }
    onClose.run();
  }
}
