package io.hbaseconnect.common.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;

import com.google.common.base.Splitter;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The text that names the tables which a record may have been in, such as {@code
 * hbase://<cluster>/orders,sales:items hbase://<other cluster>/orders}. It begins with a letter, so
 * that no header converter takes it for a number or a date.
 */
public final class Lineage {
  public static final String HEADER = "hbase.lineage";

  private static final String SCHEME = "hbase://";
  private static final Pattern CLUSTER =
      Pattern.compile(SCHEME + "([^/\\s]++)/([\\p{L}\\p{N}_.:,-]++)");

  private Lineage() {}

  public static String write(Collection<TableId> tables) {
    return tables.stream()
        .distinct()
        .sorted(Comparator.comparing(TableId::name))
        .collect(groupingBy(TableId::cluster, TreeMap::new, mapping(TableId::name, joining(","))))
        .entrySet()
        .stream()
        .map(cluster -> SCHEME + cluster.getKey() + "/" + cluster.getValue())
        .collect(joining(" "));
  }

  /** A header's value as text, whichever converters wrote and read it. */
  public static String text(@Nullable Object value) {
    return value instanceof byte[] bytes ? new String(bytes, UTF_8) : String.valueOf(value);
  }

  /** The tables in a text. Whatever surrounds them, such as a converter's JSON, is passed over. */
  public static Set<TableId> read(String text) {
    Set<TableId> tables = new HashSet<>();
    for (Matcher found = CLUSTER.matcher(text); found.find(); ) {
      for (String name : Splitter.on(',').omitEmptyStrings().split(found.group(2))) {
        tables.add(new TableId(found.group(1), name));
      }
    }
    return tables;
  }
}
