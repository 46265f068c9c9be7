package io.hbaseconnect.sandbox.client;

import static com.fasterxml.jackson.databind.DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES;
import static com.google.common.net.UrlEscapers.urlPathSegmentEscaper;
import static io.hbaseconnect.sandbox.SandboxException.attempt;
import static io.hbaseconnect.sandbox.SandboxException.perform;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.hbaseconnect.sandbox.SandboxException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A worker's REST API. An error in the answer is a {@link RestException}. */
public final class ConnectClient {
  private static final ObjectMapper JSON = new ObjectMapper().disable(FAIL_ON_UNKNOWN_PROPERTIES);
  private static final int NOT_FOUND = 404;
  private static final int REBALANCING = 409;
  private static final int ATTEMPTS = 150;

  private final URI address;
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  public ConnectClient(URI address) {
    this.address = address;
  }

  public URI address() {
    return address;
  }

  /** The classes of the installed connectors, each with its version. */
  public Map<String, String> plugins() {
    Map<String, String> plugins = new TreeMap<>();
    call("GET", "/connector-plugins", null)
        .forEach(
            plugin -> plugins.put(plugin.path("class").asText(), plugin.path("version").asText()));
    return plugins;
  }

  public List<String> connectors() {
    return call("GET", "/connectors", null).valueStream().map(JsonNode::asText).toList();
  }

  /** The error messages by the key that they are on; empty for a valid config. */
  public Map<String, String> validate(Map<String, String> config) {

    Map<String, String> errors = new TreeMap<>();
    for (JsonNode setting : validation(config).path("configs")) {
      JsonNode messages = setting.at("/value/errors");
      if (!messages.isEmpty()) {
        errors.put(
            setting.at("/value/name").asText(),
            messages.valueStream().map(JsonNode::asText).collect(joining("\n")));
      }
    }
    return errors;
  }

  /** The worker's whole answer to {@code validate}. */
  public JsonNode validation(Map<String, String> config) {
    return call(
        "PUT", "/connector-plugins/" + config.get("connector.class") + "/config/validate", config);
  }

  /** Creates the connector that the config names, or changes its config. */
  public void deploy(Map<String, String> config) {
    call("PUT", path(requireNonNull(config.get("name"), "name"), "/config"), config);
  }

  public void delete(String connector) {
    call("DELETE", path(connector, ""), null);
  }

  public void stop(String connector) {
    call("PUT", path(connector, "/stop"), null);
  }

  public void pause(String connector) {
    call("PUT", path(connector, "/pause"), null);
  }

  public void resume(String connector) {
    call("PUT", path(connector, "/resume"), null);
  }

  /** Restarts the connector and its first task, and returns once both have been started. */
  public void restart(String connector) {
    call("POST", path(connector, "/restart"), null);
    call("POST", path(connector, "/tasks/0/restart"), null);
  }

  /** Restarts the connector if it has failed, and each task that has. */
  public void restartFailed(String connector) {
    call("POST", path(connector, "/restart?includeTasks=true&onlyFailed=true"), null);
  }

  /** An array of {@code {partition, offset}}. */
  public JsonNode offsets(String connector) {
    return call("GET", path(connector, "/offsets"), null).path("offsets");
  }

  /** Takes an array of {@code {partition, offset}}. The connector must be stopped. */
  public void alterOffsets(String connector, JsonNode offsets) {
    call("PATCH", path(connector, "/offsets"), Map.of("offsets", offsets));
  }

  /** The connector must be stopped. */
  public void resetOffsets(String connector) {
    call("DELETE", path(connector, "/offsets"), null);
  }

  /** Empty for an unknown connector, and for a new one until it has started. */
  public Optional<ConnectorStatus> status(String connector) {
    try {
      JsonNode status = call("GET", path(connector, "/status"), null);
      return Optional.of(JSON.convertValue(status, ConnectorStatus.class));
    } catch (RestException e) {
      if (e.status() == NOT_FOUND) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Fails with the causes, if the connector or one of its tasks has failed. */
  public void requireNoFailure(String connector) {
    Optional<String> trace = status(connector).flatMap(ConnectorStatus::failure);
    if (trace.isPresent()) {
      String causes =
          trace.get().lines().filter(line -> !line.startsWith("\t")).collect(joining("\n"));
      throw new SandboxException(connector + " has failed:\n" + causes);
    }
  }

  private static String path(String connector, String rest) {
    return "/connectors/" + urlPathSegmentEscaper().escape(connector) + rest;
  }

  private JsonNode call(String method, String path, @Nullable Object body) {
    for (int attempt = 1; ; attempt++) {
      try {
        return send(method, path, body);
      } catch (RestException e) {
        boolean rebalancing =
            e.status() == REBALANCING
                || String.valueOf(e.getMessage()).contains("rebalance is expected");
        if (!rebalancing || attempt == ATTEMPTS) {
          throw e;
        }
        perform("wait for a rebalance", () -> Thread.sleep(200));
      }
    }
  }

  private JsonNode send(String method, String path, @Nullable Object body) {
    return attempt(
        method + " " + address + path,
        () -> {
          HttpRequest request =
              HttpRequest.newBuilder(address.resolve(path))
                  .timeout(Duration.ofSeconds(100))
                  .header("Content-Type", "application/json")
                  .method(
                      method,
                      BodyPublishers.ofString(body == null ? "" : JSON.writeValueAsString(body)))
                  .build();
          var response = http.send(request, BodyHandlers.ofString());
          JsonNode answer = JSON.readTree(response.body());
          if (response.statusCode() >= 400) {
            throw new RestException(
                method + " " + path, response.statusCode(), answer.path("message").asText());
          }
          return answer;
        });
  }
}
