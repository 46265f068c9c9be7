package io.hbaseconnect.cli.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.base.CharMatcher;
import com.google.common.base.Stopwatch;
import com.google.common.net.UrlEscapers;
import io.hbaseconnect.cli.command.Mistake;
import io.hbaseconnect.cli.command.Words;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import javax.net.ssl.SSLException;

/** What a worker's REST API says of one connector. */
public final class WorkerRest {
  private static final Duration PATIENCE = Duration.ofSeconds(20);
  private static final JsonMapper JSON = new JsonMapper();

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(PATIENCE).build();
  private final String address;
  private final String connector;
  private final Optional<String> authorization;

  /** The authorization is the value of that header. */
  public WorkerRest(String url, String connector, Optional<String> authorization) {
    address =
        CharMatcher.is('/')
            .trimTrailingFrom(url.contains("://") ? url.strip() : "http://" + url.strip());
    this.connector = connector;
    this.authorization = authorization;
    if (!address.matches("(?i)https?://[\\w.:\\[\\]-]+(/[\\w./~%-]*)?")) {
      throw new Mistake(
          "--worker needs an address such as http://localhost:8083. A user goes in --user, not in"
              + " the address.");
    }
  }

  public JsonNode status() throws IOException, InterruptedException {
    return get("status");
  }

  public Map<String, String> config() throws IOException, InterruptedException {
    Map<String, String> settings = new TreeMap<>();
    get("config").properties().stream()
        .filter(setting -> !setting.getValue().isNull())
        .forEach(setting -> settings.put(setting.getKey(), setting.getValue().asText()));
    return settings;
  }

  /** A source's stored offsets, by their partitions. */
  public Map<Map<String, String>, Map<String, Object>> offsets()
      throws IOException, InterruptedException {
    Map<Map<String, String>, Map<String, Object>> offsets = new HashMap<>();
    for (JsonNode stored : get("offsets").path("offsets")) {
      offsets.put(
          JSON.convertValue(stored.get("partition"), new TypeReference<Map<String, String>>() {}),
          JSON.readerFor(Map.class)
              .with(DeserializationFeature.USE_LONG_FOR_INTS)
              .readValue(stored.get("offset")));
    }
    return offsets;
  }

  private JsonNode get(String resource) throws IOException, InterruptedException {
    Stopwatch watch = Stopwatch.createStarted();
    HttpResponse<byte[]> response = send(resource);
    while (isRebalancing(response) && watch.elapsed().compareTo(PATIENCE) < 0) {
      Thread.sleep(250);
      response = send(resource);
    }
    return switch (response.statusCode()) {
      case 200 -> JSON.readTree(response.body());
      case 401, 403 ->
          throw new Mistake(
              authorization.isEmpty()
                  ? "The worker asks for a login. Give --user, or a token in CONNECT_TOKEN."
                  : "The worker has refused the login.");
      case 404 ->
          throw new Mistake(
              "The worker at " + address + " has no connector \"" + connector + "\".");
      default ->
          throw new Mistake(
              "The worker has answered with HTTP "
                  + response.statusCode()
                  + ": "
                  + Words.line(new String(response.body(), UTF_8), 300));
    };
  }

  /** Any connector that is added or changed makes the cluster refuse requests for a moment. */
  private static boolean isRebalancing(HttpResponse<byte[]> response) {
    return response.statusCode() == 409
        || (response.statusCode() == 500
            && new String(response.body(), UTF_8).contains("rebalance"));
  }

  private HttpResponse<byte[]> send(String resource) throws InterruptedException {
    try {
      HttpRequest.Builder request =
          HttpRequest.newBuilder(
                  URI.create(
                      address
                          + "/connectors/"
                          + UrlEscapers.urlPathSegmentEscaper().escape(connector)
                          + "/"
                          + resource))
              .timeout(PATIENCE);
      authorization.ifPresent(value -> request.header("Authorization", value));
      return http.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    } catch (IllegalArgumentException e) {
      throw new Mistake(
          "The worker's address or the token has characters that HTTP does not allow.");
    } catch (IOException e) {
      throw new Mistake(
          "The worker at "
              + address
              + " does not answer ("
              + e
              + ")."
              + (e instanceof SSLException
                  ? " Give its certificate as javax.net.ssl.trustStore in JAVA_OPTS."
                  : ""));
    }
  }
}
