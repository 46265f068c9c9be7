package io.hbaseconnect.source.feed.log.peer;

import io.hbaseconnect.common.config.InvalidSetting;
import io.hbaseconnect.source.config.LogSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.UnknownHostException;
import java.util.List;
import org.apache.kafka.connect.errors.ConnectException;

/**
 * Where region servers reach this worker: the name that they are given, and the address that is
 * bound.
 */
public record ListenAddress(String host, InetAddress address) {
  /** Throws an {@link InvalidSetting} for a name that leads nowhere. */
  public static ListenAddress of(LogSettings settings) {
    try {
      String host =
          settings.host().isPresent()
              ? settings.host().get()
              : InetAddress.getLocalHost().getCanonicalHostName();
      InetAddress address = InetAddress.getAllByName(host)[0];
      if (address.isAnyLocalAddress() || host.contains(":")) {
        throw new InvalidSetting(
            LogSettings.HOST,
            "Region servers cannot call "
                + host
                + ". Give the worker's host name or IPv4 address, without a port.");
      }
      return new ListenAddress(host, address);
    } catch (UnknownHostException e) {
      throw new InvalidSetting(
          LogSettings.HOST,
          settings.host().orElse("The worker's host name")
              + " has no address. Give a name of the worker that it and the region servers can"
              + " resolve.");
    }
  }

  ServerSocket bind(List<Integer> ports) {
    IOException last = null;
    for (int port : ports) {
      try {
        return new ServerSocket(port, 0, address);
      } catch (IOException e) {
        last = e;
      }
    }
    throw new ConnectException(
        "The task cannot listen on "
            + host
            + ". Check that "
            + LogSettings.HOST
            + " names this worker, and that "
            + LogSettings.PORTS
            + " has a free port for each of its tasks.",
        last);
  }
}
