package io.hbaseconnect.source.form;

import io.hbaseconnect.common.mapping.Kind;
import io.hbaseconnect.common.mapping.Type;
import io.hbaseconnect.common.mapping.Widening;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A field that the next record gives another type than its topic has had.
 *
 * @param path empty for the whole value
 */
record TypeChange(String path, Type sent, Type next) {

  /** The changes within two values' types. A field that only one of them has is none. */
  static List<TypeChange> between(Type sent, Type next) {
    List<TypeChange> changes = new ArrayList<>();
    collect("", sent, next, changes);
    return changes;
  }

  /**
   * Whether a reader with the new Avro schema gets the old records' values right. A registry also
   * accepts another scale, or another unit of time, although such a reader then gets wrong numbers.
   */
  boolean isCompatible() {
    if (sent.kind() == Kind.DECIMAL || next.kind() == Kind.DECIMAL) {
      return sent.kind() == next.kind() && sent.scale() == next.scale();
    }
    return sent.kind().isNumber() && next.kind().isNumber() && Widening.of(sent, next).equals(next);
  }

  @Override
  public String toString() {
    return (path.isEmpty() ? "the value" : "field \"" + path + "\"")
        + " changes from "
        + sent
        + " to "
        + next;
  }

  private static void collect(String path, Type sent, Type next, List<TypeChange> changes) {
    if (sent.equals(next)) {
      return;
    } else if (sent.kind() != next.kind() || !sent.kind().isNested()) {
      changes.add(new TypeChange(path, sent, next));
    } else if (sent.kind() != Kind.STRUCT) {
      collect(path, sent.element(), next.element(), changes);
    } else {
      Map<String, Type> fields = next.fields();
      sent.fields()
          .forEach(
              (name, type) ->
                  collect(
                      path.isEmpty() ? name : path + "." + name,
                      type,
                      fields.getOrDefault(name, type),
                      changes));
    }
  }
}
