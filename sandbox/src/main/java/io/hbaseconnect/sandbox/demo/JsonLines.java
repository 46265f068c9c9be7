package io.hbaseconnect.sandbox.demo;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** Reads JSON objects that follow each other, on one line each or on several, or in an array. */
final class JsonLines {
  /** The demo holds all records in memory, on their way out and back. */
  static final int MAX_FILE_MB = 32;

  /** It keeps every digit. */
  static final ObjectMapper JSON =
      JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .build();

  /** An object, and the line on which it starts. */
  record Line(int number, ObjectNode fields) {}

  private JsonLines() {}

  static List<Line> read(InputStream in) throws IOException {
    byte[] bytes = in.readNBytes((MAX_FILE_MB << 20) + 1);
    if (bytes.length > MAX_FILE_MB << 20) {
      throw new BadInputException(
          "the demo takes at most " + MAX_FILE_MB + " MB. Try the first lines.");
    }
    List<Line> lines = new ArrayList<>();
    try (JsonParser parser = JSON.createParser(bytes)) {
      try {
        for (JsonToken token; (token = parser.nextToken()) != null; ) {
          boolean outerBracket =
              token == JsonToken.END_ARRAY || (token == JsonToken.START_ARRAY && lines.isEmpty());
          if (!outerBracket) {
            lines.add(readObject(parser));
          }
        }
      } catch (JsonProcessingException e) {
        throw new BadInputException(
            parser.currentLocation().getLineNr(), cause(e) + ". Give one JSON object a line.");
      }
    }
    if (lines.isEmpty()) {
      throw new BadInputException("there is no record in it. Give one JSON object a line.");
    }
    return lines;
  }

  private static Line readObject(JsonParser parser) throws IOException {
    int number = parser.currentTokenLocation().getLineNr();
    if (!parser.isExpectedStartObjectToken()) {
      throw new BadInputException(number, "this is no JSON object. Give one {...} a line.");
    }
    ObjectNode fields;
    try {
      fields = JSON.readTree(parser);
    } catch (JsonProcessingException e) {
      // An unclosed object is noticed only on a later line.
      int noticed = parser.currentLocation().getLineNr();
      throw new BadInputException(
          number, cause(e) + (noticed == number ? "" : " (noticed on line " + noticed + ")"));
    }
    return new Line(number, fields);
  }

  private static String cause(JsonProcessingException e) {
    return e instanceof JsonEOFException ? "the file ends inside a value" : e.getOriginalMessage();
  }
}
