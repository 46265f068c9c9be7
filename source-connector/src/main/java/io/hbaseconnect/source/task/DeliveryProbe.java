package io.hbaseconnect.source.task;

import io.hbaseconnect.source.state.Delivery;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether the worker has exactly-once support, which Connect's API does not say. One that
 * has it does everything on the polling thread, and commits there at each transaction boundary,
 * also with nothing to commit. One that lacks it answers for sent records and commits on other
 * threads, until it has polled for the last time.
 */
public final class DeliveryProbe {
  private volatile @Nullable Thread poller;
  private volatile Delivery delivery = Delivery.UNKNOWN;

  public Delivery delivery() {
    return delivery;
  }

  /** Returns whether it is the first poll. */
  public boolean polled() {
    boolean first = poller == null;
    poller = Thread.currentThread();
    return first;
  }

  /** Either kind answers on the polling thread for a record that a transform has dropped. */
  public void answered() {
    if (isOpen() && !Thread.currentThread().equals(poller)) {
      delivery = Delivery.PLAIN;
    }
  }

  public void committed() {
    if (isOpen()) {
      delivery = Thread.currentThread().equals(poller) ? Delivery.TRANSACTIONAL : Delivery.PLAIN;
    }
  }

  private boolean isOpen() {
    return delivery == Delivery.UNKNOWN && poller != null;
  }
}
