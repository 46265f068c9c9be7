package io.hbaseconnect.cli.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WorkerRestTest {
  private final Queue<Map.Entry<Integer, String>> answers = new ConcurrentLinkedQueue<>();
  private HttpServer server;
  private WorkerRest rest;

  @BeforeEach
  void startWorker() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/connectors/orders/config",
        exchange -> {
          try (exchange) {
            Map.Entry<Integer, String> answer = answers.remove();
            exchange.sendResponseHeaders(answer.getKey(), 0);
            exchange.getResponseBody().write(answer.getValue().getBytes(UTF_8));
          }
        });
    server.start();
    rest = new WorkerRest("localhost:" + server.getAddress().getPort(), "orders", Optional.empty());
  }

  @AfterEach
  void stopWorker() {
    server.stop(0);
  }

  @Test
  void rebalanceIsWaitedOut() throws Exception {
    answers.add(Map.entry(500, "Request cannot be completed because a rebalance is expected"));
    answers.add(Map.entry(409, "Cannot complete request momentarily due to stale configuration"));
    answers.add(Map.entry(200, "{\"tables\": \"orders\"}"));

    assertThat(rest.config()).isEqualTo(Map.of("tables", "orders"));
  }

  @Test
  void otherFailureIsReportedAtOnce() {
    answers.add(Map.entry(500, "Request timed out"));
    answers.add(Map.entry(200, "{}"));

    assertThatThrownBy(rest::config).hasMessageContaining("HTTP 500: Request timed out");
  }
}
