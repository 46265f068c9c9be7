package io.hbaseconnect.common.catalog;

import io.hbaseconnect.common.mapping.Type;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a table's row keys were first made from, where their form does not tell.
 *
 * @param types for each part, the type whose spelling it keeps. Empty while those are the types of
 *     the form
 * @param layouts for each topic whose keys are stored as whole JSON documents, a digest of all in
 *     them that is no value
 */
public record KeyOrigin(List<Type> types, Map<String, String> layouts) {
  public static final KeyOrigin NONE = new KeyOrigin(List.of(), Map.of());

  public KeyOrigin withTypes(List<Type> first) {
    return new KeyOrigin(List.copyOf(first), layouts);
  }

  public KeyOrigin withLayout(String topic, String digest) {
    Map<String, String> more = new TreeMap<>(layouts);
    more.put(topic, digest);
    return new KeyOrigin(types, Collections.unmodifiableMap(more));
  }
}
