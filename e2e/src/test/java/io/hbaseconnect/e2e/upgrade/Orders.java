package io.hbaseconnect.e2e.upgrade;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.hbaseconnect.e2e.fixture.Json;
import io.hbaseconnect.e2e.fixture.Message;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Orders with fields of many types: as a sink gets them, as cells, and as a source sends them. They
 * differ only in their ids, from 1 to 9.
 *
 * @param first the release that has created the table, whose bytes must stay
 */
record Orders(Release first) {
  static final String MAPPING =
      """
      shop        :key     string
      id          :key     long
      total       d:total  decimal(12,2)
      rank        d:rank   int ordered
      due         d:due    date text format 'dd/MM/yyyy'
      tier        d:tier   enum(free, pro)
      box         d:box    avro<struct<width:int>>
      (lat, lon)  d:geo    json
      tags        t:*      string
      *           d:*
      """;

  private static final String SCHEMA =
      """
      {shop: 'string', id: 'int64', total: 'string', rank: 'int32', due: 'string', tier: 'string',
       box: {type: 'struct', fields: [{field: 'width', type: 'int32'}]},
       lat: 'double', lon: 'double',
       tags: {type: 'map', keys: {type: 'string'}, values: {type: 'string'}},
       name: 'string', qty: 'int32', paid: 'boolean', weight: 'double', photo: 'bytes',
       items: {type: 'array', items: {type: 'string'}},
       placed: {type: 'int64', name: 'org.apache.kafka.connect.data.Timestamp'},
       seen: {type: 'int64', name: 'io.debezium.time.MicroTimestamp'}}
      """;

  private static final String PAYLOAD =
      """
      {shop: 'oslo', id: %d, total: '123.45', rank: -1, due: '29/02/2024', tier: 'pro',
       box: {width: 3}, lat: 59.9, lon: 10.7, tags: {color: 'red'},
       name: 'Zoë', qty: 2, paid: true, weight: 1.0, photo: 'AP8=', items: ['pen', 'ink'],
       placed: 1709210096789, seen: 1709210096789012}
      """;

  private static final String CELLS =
      """
      {'d:total': '\\x00\\x00\\x00\\x02\\x30\\x39',
       'd:rank': '\\x7F\\xFF\\xFF\\xFF',
       'd:due': '29/02/2024',
       'd:tier': 'pro',
       'd:box': '\\xC3\\x01\\xDA\\x68\\x32\\x99\\x1F\\x0D\\xCF\\xC0\\x02\\x06',
       'd:geo': '{"lat":59.9,"lon":10.7}',
       't:color': 'red',
       'd:name': 'Zoë',
       'd:qty': '\\x00\\x00\\x00\\x02',
       'd:paid': '\\xFF',
       'd:weight': '\\x3F\\xF0\\x00\\x00\\x00\\x00\\x00\\x00',
       'd:photo': '\\x00\\xFF',
       'd:items': '["pen","ink"]',
       'd:placed': '\\x00\\x00\\x01\\x8D\\xF4\\xDC\\x54\\x95',
       'd:seen': '\\x00\\x00\\x01\\x8D\\xF4\\xDC\\x54\\x95%s'}
      """;

  private static final String SENT =
      """
      {shop: 'oslo', id: %d, total: 123.45, rank: -1, due: 19782, tier: 'pro',
       box: {width: 3}, lat: 59.9, lon: 10.7, tags: {color: 'red'},
       name: 'Zoë', qty: 2, paid: true, weight: 1.0, photo: 'AP8=', items: ['pen', 'ink'],
       placed: 1709210096789, seen: %d}
      """;

  /** Phoenix's salt for each id. */
  private static final List<Integer> SALTS = List.of(1, 2, 3, 0, 1, 2, 3, 0, 1);

  static List<Message> records(int... ids) {
    return IntStream.of(ids)
        .mapToObj(id -> Message.text(key(id), Json.withSchema(SCHEMA, PAYLOAD.formatted(id))))
        .toList();
  }

  /** The record key, for the sink and from the source. */
  static String key(int id) {
    return "{\"shop\":\"oslo\",\"id\":%d}".formatted(id);
  }

  static String rowKey(int id) {
    return "\\x%02Xoslo|\\x00\\x00\\x00\\x00\\x00\\x00\\x00\\x%02X"
        .formatted(SALTS.get(id - 1), id);
  }

  /** The changelog's step for a column in which 0.1.0 has cut finer times to milliseconds. */
  String upgradedMapping() {
    return keepsMicroseconds() ? MAPPING : MAPPING + "seen d:seen timestamp";
  }

  String rows(int... ids) {
    String cells = CELLS.formatted(keepsMicroseconds() ? "\\x00\\x00\\x2E\\xE0" : "");
    return IntStream.of(ids)
        .mapToObj(id -> "'" + rowKey(id) + "': " + cells)
        .collect(joining(", ", "{", "}"));
  }

  /** The source's values by their keys. */
  ObjectNode sent(int... ids) {
    long seen = keepsMicroseconds() ? 1709210096789012L : 1709210096789L;
    ObjectNode values = JsonNodeFactory.instance.objectNode();
    IntStream.of(ids).forEach(id -> values.set(key(id), Json.parse(SENT.formatted(id, seen))));
    return values;
  }

  private boolean keepsMicroseconds() {
    return first != Release.V0_1_0;
  }
}
