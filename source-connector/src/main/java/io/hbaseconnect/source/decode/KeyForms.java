package io.hbaseconnect.source.decode;

import io.hbaseconnect.common.codec.KeyCodec;
import io.hbaseconnect.common.mapping.Encoding;
import io.hbaseconnect.common.mapping.Entry;
import io.hbaseconnect.common.mapping.Field;
import io.hbaseconnect.common.mapping.Format;
import io.hbaseconnect.common.mapping.KeyForm;
import io.hbaseconnect.common.mapping.Kind;
import io.hbaseconnect.common.mapping.Place;
import io.hbaseconnect.common.mapping.TableMapping;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The form of a table's row keys, twice: a sink may still widen a part that it stores as text and
 * that has no declared type, so such a part is a string in the record key, which must never change.
 *
 * @param losesFields whether the key is read whole, although its parts are fields of the value
 */
public record KeyForms(KeyForm forValue, KeyForm forKey, boolean losesFields) {
  static KeyForms of(TableDescription known, TableMapping tableMapping) {
    List<Entry> declared = tableMapping.written().keyParts();
    KeyForm stored = known.catalog().key();
    boolean ownParts =
        !declared.isEmpty() && (known.settings().mapping().hasMapping() || stored == null);
    KeyForm form;
    if (ownParts) {
      form =
          tableMapping.keyForm(
              IntStream.range(0, declared.size())
                  .mapToObj(
                      i ->
                          declared
                              .get(i)
                              .with(
                                  Bindings.format(
                                      tableMapping,
                                      declared.get(i),
                                      stored != null && stored.parts().size() == declared.size()
                                          ? stored.parts().get(i).format()
                                          : null)))
                  .toList());
    } else if (stored != null) {
      form = stored;
    } else {
      boolean plainText = !known.isRaw() && known.settings().defaultType() == null;
      form = tableMapping.keyForm(List.of(whole(plainText ? Format.TEXT : known.defaultFormat())));
    }
    boolean losesFields = false;
    if (!new KeyCodec(form).isDecodable()) {
      losesFields = form.parts().stream().anyMatch(part -> part.field() instanceof Field.Named);
      form = whole(form);
    }
    List<Entry> fixed =
        form.parts().stream()
            .map(
                part ->
                    part.format().isPlainText()
                            && declared.stream()
                                .noneMatch(
                                    own -> own.type() != null && own.field().equals(part.field()))
                        ? part.with(Format.TEXT)
                        : part)
            .toList();
    return new KeyForms(
        form, new KeyForm(fixed, form.delimiter(), form.saltBuckets()), losesFields);
  }

  /**
   * The form that the keys have where offsets before version 3 say none: a key was sent whole
   * unless a delimiter followed each part of variable width but the last.
   */
  public static KeyForm unrecorded(KeyForm form) {
    boolean undelimited =
        form.delimiter().isEmpty()
            && form.parts().stream()
                .limit(form.parts().size() - 1L)
                .anyMatch(
                    part ->
                        KeyCodec.partCodec(part).width() == 0
                            && !(part.descending() && part.encoding() == Encoding.PHOENIX));
    return undelimited ? whole(form) : form;
  }

  private static KeyForm whole(KeyForm form) {
    boolean text =
        form.parts().stream()
            .allMatch(
                part ->
                    !part.descending()
                        && (part.format().isPlainText()
                            || part.format().type().kind() == Kind.STRING));
    return new KeyForm(
        List.of(whole(text ? KeyForm.wholeText(form.parts()) : Format.RAW)),
        form.delimiter(),
        form.saltBuckets());
  }

  private static Entry whole(Format format) {
    return Entry.of(Field.Kafka.KEY, Place.Role.KEY).with(format);
  }
}
