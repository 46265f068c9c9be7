package io.hbaseconnect.source.decode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.Format;
import io.hbaseconnect.common.mapping.Kind;
import io.hbaseconnect.common.mapping.Place;
import io.hbaseconnect.common.mapping.TableMapping;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Finds the reader for a cell, without copying its name, and says which cells are worth asking for.
 */
final class CellRouter {
  private static final byte[] PRESENCE = Column.PRESENCE.getBytes(UTF_8);

  private final TableDescription known;
  private final List<Family> families = new ArrayList<>();

  /** The readers within one family. Of several prefixes the longest wins. */
  private static final class Family {
    private final byte[] name;
    private final byte[][] qualifiers;
    private final CellReader[] readers;
    private final List<Map.Entry<Column, CellReader>> prefixes;

    Family(
        String family,
        SortedMap<Column, CellReader> columns,
        SortedMap<Column, CellReader> dynamic) {
      name = family.getBytes(UTF_8);
      Map<Column, CellReader> own =
          Maps.filterKeys(columns, column -> Arrays.equals(column.family(), name));
      qualifiers = own.keySet().stream().map(Column::qualifier).toArray(byte[][]::new);
      readers = own.values().toArray(CellReader[]::new);
      prefixes =
          Lists.reverse(
              dynamic.entrySet().stream()
                  .filter(entry -> Arrays.equals(entry.getKey().family(), name))
                  .toList());
    }

    CellReader find(byte[] bytes, int offset, int length) {
      int low = 0;
      int high = qualifiers.length - 1;
      while (low <= high) {
        int middle = (low + high) >>> 1;
        int order =
            Arrays.compareUnsigned(
                qualifiers[middle], 0, qualifiers[middle].length, bytes, offset, offset + length);
        if (order == 0) {
          return readers[middle];
        } else if (order < 0) {
          low = middle + 1;
        } else {
          high = middle - 1;
        }
      }
      for (Map.Entry<Column, CellReader> dynamic : prefixes) {
        byte[] prefix = dynamic.getKey().qualifier();
        if (prefix.length <= length
            && Arrays.equals(prefix, 0, prefix.length, bytes, offset, offset + prefix.length)) {
          return dynamic.getValue();
        }
      }
      return CellReader.IGNORED;
    }
  }

  /** Where the families cannot be listed, this reads those that no entry names. */
  private final Function<String, CellReader> unlisted;

  CellRouter(
      TableDescription known,
      TableMapping tableMapping,
      List<Binding> bindings,
      ValuePlan plan,
      RowDigest digest) {
    this.known = known;
    SortedMap<Column, CellReader> columns = new TreeMap<>();
    SortedMap<Column, CellReader> dynamic = new TreeMap<>();
    Function<String, CellReader> others =
        family -> known.isRaw() ? CellReader.dormant(Place.Dynamic.of(family)) : CellReader.IGNORED;
    boolean copiesBytes = false;
    for (Binding binding : bindings) {
      if (binding.place() == Place.Role.VALUE) {
        CellReader reader = CellReader.of(binding, plan);
        boolean anyFamily = tableMapping.written().at(Place.Role.FAMILY).isPresent();
        Set<String> names =
            anyFamily
                ? requireNonNullElse(known.families(), Set.<String>of())
                : Set.of(tableMapping.family());
        names.forEach(family -> dynamic.put(Column.of(family, ""), reader));
        others = anyFamily ? family -> reader : others;
        copiesBytes = binding.entry().format().type().kind() == Kind.BINARY;
      } else if (binding.place() instanceof Column column && binding.use() != Binding.Use.ELEMENT) {
        columns.put(
            column,
            binding.use() == Binding.Use.READ ? CellReader.of(binding, plan) : unread(binding));
      } else if (binding.place() instanceof Place.Dynamic map) {
        dynamic.put(
            map.prefix(),
            binding.use() == Binding.Use.READ
                ? readMap(binding, map, bindings, plan, columns)
                : unread(binding));
      }
    }
    unlisted = others;
    columns.replaceAll((column, reader) -> reader.declaredBy(digest.declaration(column)));
    dynamic.replaceAll((prefix, reader) -> reader.declaredBy(digest.declaration(prefix)));
    Set<String> names = new TreeSet<>();
    Sets.union(columns.keySet(), dynamic.keySet())
        .forEach(column -> names.add(column.familyName()));
    boolean subTable = tableMapping.written().isSubTable();

    names.removeIf(family -> !known.mayRead(family));
    for (String family : names) {
      if (!copiesBytes) {
        columns.putIfAbsent(
            new Column(family.getBytes(UTF_8), PRESENCE),
            subTable ? CellReader.IGNORED : CellReader.PRESENCE);
      }
      families.add(new Family(family, columns, dynamic));
    }
  }

  CellReader find(Cell cell) {
    Family family = family(cell);
    if (family != null) {
      return family.find(
          cell.getQualifierArray(), cell.getQualifierOffset(), cell.getQualifierLength());
    }
    String name = Bytes.toString(CellUtil.cloneFamily(cell));
    return known.families() == null && known.mayRead(name)
        ? unlisted.apply(name)
        : CellReader.IGNORED;
  }

  /** Whether a cell or delete marker can change a record. */
  boolean concerns(Cell cell) {
    return (cell.getType() == Cell.Type.DeleteFamily && family(cell) != null)
        || !find(cell).equals(CellReader.IGNORED);
  }

  /**
   * Whether a cell holds data that no reader takes, in a family that is read. Any other family may
   * be a guard's, which only the table's descriptor would show.
   */
  boolean isUnmapped(Cell cell) {
    return cell.getType() == Cell.Type.Put
        && family(cell) != null
        && !CellUtil.matchingQualifier(cell, PRESENCE)
        && find(cell).equals(CellReader.IGNORED);
  }

  /** Whether the table may have a family that is read. */
  boolean readsAnything() {
    return known.families() == null || !families.isEmpty();
  }

  List<byte[]> familyNames() {
    return families.stream().map(family -> family.name).toList();
  }

  /**
   * Narrows a scan. HBase refuses one that names a missing family, so without the list of families
   * it stays as wide as it is.
   */
  void select(Scan scan, boolean wholeFamilies) {
    for (Family family : known.families() == null ? List.<Family>of() : families) {
      if (wholeFamilies
          || family.prefixes.stream()
              .anyMatch(prefix -> !prefix.getValue().equals(CellReader.IGNORED))) {
        scan.addFamily(family.name);
        continue;
      }
      for (int i = 0; i < family.qualifiers.length; i++) {
        if (!family.readers[i].equals(CellReader.IGNORED)) {
          scan.addColumn(family.name, family.qualifiers[i]);
        }
      }
    }
  }

  private @Nullable Family family(Cell cell) {
    int offset = cell.getFamilyOffset();
    for (Family family : families) {
      if (Arrays.equals(
          family.name,
          0,
          family.name.length,
          cell.getFamilyArray(),
          offset,
          offset + cell.getFamilyLength())) {
        return family;
      }
    }
    return null;
  }

  private static CellReader unread(Binding binding) {
    return binding.use() == Binding.Use.DORMANT
        ? CellReader.dormant(binding.place())
        : CellReader.IGNORED;
  }

  private static CellReader readMap(
      Binding map,
      Place.Dynamic place,
      List<Binding> all,
      ValuePlan plan,
      Map<Column, CellReader> columns) {
    List<Entry> elements =
        all.stream()
            .filter(
                binding ->
                    binding.use() == Binding.Use.ELEMENT
                        && Bindings.covers(map.entry(), binding.entry()))
            .filter(binding -> all.stream().noneMatch(other -> isCloser(other, place, binding)))
            .map(Binding::entry)
            .toList();
    Format format = map.entry().format();
    boolean mixed =
        elements.stream().anyMatch(element -> !element.format().type().equals(format.type()));
    ValueSlot target = plan.addMap(map.entry().field(), place, mixed ? Format.TEXT : format);
    elements.forEach(
        element ->
            columns.put(
                (Column) element.place(),
                CellReader.ofElement(element.format(), place, target, mixed)));
    return CellReader.ofElement(format, place, target, mixed);
  }

  private static boolean isCloser(Binding other, Place.Dynamic map, Binding element) {
    return other.place() instanceof Place.Dynamic inner
        && inner.prefix().qualifier().length > map.prefix().qualifier().length
        && Bindings.covers(other.entry(), element.entry());
  }
}
