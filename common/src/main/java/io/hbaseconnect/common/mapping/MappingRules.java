package io.hbaseconnect.common.mapping;

import io.hbaseconnect.common.mapping.Place.Role;
import java.util.HashSet;
import java.util.Set;

/** What well-formed entries must also obey, alone and together. */
final class MappingRules {
  private MappingRules() {}

  static void check(Mapping mapping) {
    Set<Place> places = new HashSet<>();
    boolean subTable = mapping.isSubTable();
    boolean rest = false;
    for (Entry entry : mapping.entries()) {
      check(entry);
      require(
          entry.place() == Role.KEY || places.add(entry.place()),
          entry,
          "Another entry already has this place. Give each its own.");
      require(
          !subTable || entry.place() instanceof Role,
          entry,
          "With :family, :qualifier or :value a record is one cell, so there can be no other"
              + " cells.");
      if (entry.field() instanceof Field.Rest) {
        require(!rest, entry, "Only one entry can have the field *.");
        rest = true;
      }
    }
  }

  private static void check(Entry entry) {
    Type type = entry.type();
    require(
        entry.place() == Role.KEY || !(entry.descending() || entry.salted()),
        entry,
        "Only a :key entry can be desc or salted.");
    require(
        !entry.descending() || type != null,
        entry,
        "desc needs a type, as in \"long desc\" or \"timestamp desc\".");
    require(
        entry.mask() == null || type != null,
        entry,
        "A mask needs a type, as in \"date format 'dd/MM/yyyy'\".");
    require(
        !entry.isTranscoded() || type != null,
        entry,
        "A character set needs a type, as in \"string charset windows-1252\".");
    require(
        !entry.isTranscoded() || (entry.place() != Role.FAMILY && entry.place() != Role.TIMESTAMP),
        entry,
        "This place has no character set.");
    if (entry.isPacked()) {
      require(
          entry.holdsCells() && !(entry.place() instanceof Place.Dynamic),
          entry,
          "Several fields can only be packed into one cell, such as d:all or :value.");
      require(
          type == null || type.kind().isDocument(),
          entry,
          "Several fields in one cell need the type json or avro.");
    }
    if (type == null) {
      return;
    }
    Kind kind = type.kind();
    require(
        entry.holdsCells() || !(kind == Kind.AVRO || kind.isNested()),
        entry,
        "This place takes a single value. Name each field in an entry of its own.");
    require(
        entry.place() != Role.TIMESTAMP
            || kind == Kind.LONG
            || type.equals(Type.TIMESTAMP)
            || kind == Kind.DATE,
        entry,
        "A :timestamp entry has the type timestamp, date or long.");
    require(
        entry.place() != Role.TTL || (kind == Kind.LONG && entry.mask() == null),
        entry,
        "A :ttl entry counts milliseconds, and has the type long.");
    require(
        entry.place() != Role.FAMILY || kind == Kind.STRING || kind == Kind.ENUM,
        entry,
        "A :family entry has the type string.");
  }

  private static void require(boolean holds, Entry entry, String reason) {
    if (!holds) {
      throw new IllegalArgumentException("In \"" + entry + "\": " + reason);
    }
  }
}
