package io.hbaseconnect.cli.verify;

import io.hbaseconnect.cli.command.Words;
import io.hbaseconnect.cli.compare.Example;
import io.hbaseconnect.cli.compare.Findings;
import io.hbaseconnect.cli.compare.RowFields;
import io.hbaseconnect.cli.compare.Verdict;
import io.hbaseconnect.cli.spill.BodyReader;
import io.hbaseconnect.cli.spill.BodyWriter;
import io.hbaseconnect.cli.spill.Fact;
import io.hbaseconnect.cli.verify.Pipeline.KeyComparison;
import io.hbaseconnect.cli.verify.SourceRecords.Expected;
import io.hbaseconnect.cli.worker.TopicReader;
import io.hbaseconnect.cli.worker.TransformChain;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.source.config.ReadSettings;
import io.hbaseconnect.source.config.TableConfig;
import io.hbaseconnect.source.decode.DecodedRow;
import io.hbaseconnect.source.inspect.SourceTable;
import io.hbaseconnect.source.offset.KeyRange;
import io.hbaseconnect.source.state.StateKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * One table of a source, and the records that its topic has for it. Facts are keyed by the record's
 * key and hold a digest of the value, so an example is read again from both sides.
 */
final class SourceSide {
  private static final int TRIED_ROWS = 10;

  private final SourceTable table;
  private final SourceRecords records;
  private final KeyLocator locator;
  private final TopicReader reader;
  private final Set<String> topics = new LinkedHashSet<>();
  private final List<KeyRange> ranges;
  private final Findings findings;
  private final BadRecords badRecords;
  private final SourceRepairs repairs;
  private final boolean transformed;
  private boolean lostStart;
  private boolean otherKeys;
  private boolean scanned;
  private boolean explained;

  /** What a record or a row says of its key. */
  private enum Content {
    VALUE,
    DELETED,
    DROPPED,
    UNREADABLE
  }

  SourceSide(
      SourceTable table,
      VerifyContext context,
      TransformChain<SourceRecord> transforms,
      TopicReader reader,
      SourceRepairs repairs) {
    this.table = table;
    this.reader = reader;
    this.repairs = repairs;
    findings = context.findings();
    badRecords = new BadRecords(findings);
    transformed = !transforms.isEmpty();
    records = new SourceRecords(table, context.converters(), transforms);
    records.leaveOut(context.ignored());
    locator = new KeyLocator(table, records, context.converters().key().isJson());
    ranges = table.ranges(context.chosen().start(), context.chosen().stop());
    config().route().topic().ifPresent(topics::add);
  }

  /** Those that its rows are known to go to. Behind a router, the scan can find more. */
  Set<String> topics() {
    return topics;
  }

  TransformTrial beginTrial() {
    return new TransformTrial(
        records,
        transformed && !ranges.isEmpty() ? table.first(ranges.get(0), TRIED_ROWS) : List.of());
  }

  /** False if the table cannot be compared. */
  boolean adopt(TransformTrial.Result trial, boolean mayShareTopic) {
    if (trial.addressVaries()) {
      findings.doubt(
          "A transform makes the topic or the key of table "
              + config().table()
              + " from the time or the position, so the table was not compared.");
      return false;
    } else if (trial.fields().contains(RowFields.WHOLE)) {
      findings.doubt(
          "The values of table "
              + config().table()
              + " are one text that has the time or the position, so the table was not compared."
              + " Give the source a value.converter that keeps fields apart.");
      return false;
    } else if (mayShareTopic && records.dropsTableHeader()) {
      findings.doubt(
          "A transform drops the header hbase.table, and table "
              + config().table()
              + " may share its topic, so the table was not compared.");
      return false;
    } else if (!trial.fields().isEmpty()) {
      findings.note(
          "These fields were left out, as a transform makes them from the time or the position: "
              + String.join(", ", trial.fields())
              + ".");
    }
    topics.addAll(trial.topics());
    records.leaveOut(trial.fields());
    return true;
  }

  TableConfig config() {
    return table.config();
  }

  /** The topic has kept a form of its keys that config and catalog no longer give. */
  void noteOtherKeys() {
    otherKeys = true;
  }

  void noteLostStart() {
    lostStart = true;
  }

  void read(ConsumerRecord<byte[], byte[]> record, Consumer<Fact> facts) {
    SchemaAndValue key;
    try {
      key = records.key(record);
    } catch (RuntimeException e) {
      badRecords.add(record, e);
      return;
    }
    if (!ranges.equals(List.of(KeyRange.ALL))
        && locator.locate(key).filter(row -> !isChosen(row.address())).isPresent()) {
      return;
    }

    BodyWriter body =
        RecordBytes.writeKey(record, new BodyWriter().text(record.topic())).flag(scanned);
    try {
      RowFields value = records.value(record);
      body.choice(value == null ? Content.DELETED : Content.VALUE)
          .number(value == null ? 0 : value.digest());
    } catch (RuntimeException e) {
      badRecords.explain(record, e);
      body.choice(Content.UNREADABLE).number(0);
    }
    facts.accept(new Fact(factKey(record.topic(), RowFields.of(key)), body.done()));
  }

  void scan(Consumer<Fact> facts) {
    for (KeyRange range : ranges) {
      table.scan(range, row -> fact(row).ifPresent(facts));
    }
    scanned = true;
    if (topics.isEmpty()) {
      findings.doubt(
          "No row of table "
              + config().table()
              + " shows which topic its transforms choose, so no topic was read for it.");
    }
  }

  /** As {@link Pipeline#fetch}. */
  List<byte[]> fetch(List<byte[]> addresses) {
    List<Optional<StateKey>> keys =
        addresses.stream().map(address -> address(new BodyReader(address))).toList();
    Map<StateKey, byte[]> found = new HashMap<>();
    table.fetch(
        keys.stream().flatMap(Optional::stream).distinct().sorted().toList(),
        row -> found.put(row.address(), body(row, due(row))));
    return keys.stream().map(key -> key.map(found::get).orElse(Pipeline.ABSENT)).toList();
  }

  KeyComparison compare(byte[] inTable) {
    return new Comparison(inTable);
  }

  private boolean isChosen(StateKey address) {
    return ranges.stream().anyMatch(range -> range.contains(address.row()));
  }

  private byte[] factKey(String topic, RowFields key) {
    return new TableKey(config().table(), new BodyWriter().text(topic).bytes(key.bytes()).done())
        .bytes();
  }

  private Optional<Fact> fact(SourceTable.Row row) {
    DecodedRow decoded = row.decoded();
    if (decoded == null) {
      findings.add(Verdict.UNREADABLE);
      return Optional.empty();
    }
    Due due = due(row);
    Expected expected = due.record;
    if (expected != null) {
      topics.add(expected.topic());
      return Optional.of(new Fact(factKey(expected.topic(), expected.key()), body(row, due)));
    }
    String topic = topics.stream().findFirst().orElse(config().topic());
    return due.content == Content.DELETED
        ? Optional.empty()
        : Optional.of(new Fact(factKey(topic, records.key(decoded)), body(row, due)));
  }

  /** What a row should have in the topic. */
  private record Due(Content content, @Nullable Expected record) {}

  private Due due(SourceTable.Row row) {
    DecodedRow decoded = row.decoded();
    if (decoded == null || !row.readable()) {
      return new Due(Content.UNREADABLE, null);
    } else if (decoded.value() == null) {
      return new Due(Content.DELETED, null);
    }
    try {
      return records
          .expected(decoded)
          .map(
              record ->
                  record.value() == null
                      ? new Due(Content.DELETED, null)
                      : new Due(Content.VALUE, record))
          .orElse(new Due(Content.DROPPED, null));
    } catch (DataException e) {
      if (!explained) {
        // A transform may mask the row's key too.
        String reason =
            e instanceof TransformChain.Failure failure
                ? failure.withoutContents()
                : e.getMessage();
        findings.note(
            "The first row that gives no record"
                + Words.line((transformed ? "" : " is " + row.address()) + ": " + reason, 400));
      }
      explained = true;
      return new Due(Content.UNREADABLE, null);
    }
  }

  private static byte[] body(SourceTable.Row row, Due due) {
    RowFields value = due.record == null ? null : due.record.value();
    return due.content == Content.DELETED
        ? Pipeline.ABSENT
        : write(
                row.address(),
                new BodyWriter().choice(due.content).number(value == null ? 0 : value.digest()))
            .done();
  }

  private static BodyWriter write(StateKey address, BodyWriter out) {
    Column column = address.column();
    out.bytes(address.row().bytes());
    return column == null ? out : out.column(column);
  }

  private static Optional<StateKey> address(BodyReader in) {
    return in.hasMore()
        ? Optional.of(StateKey.of(in.bytes(), in.hasMore() ? in.column() : null))
        : Optional.empty();
  }

  /** The record lacks its value. */
  private record Sent(
      ConsumerRecord<byte[], byte[]> record, boolean afterScan, Content content, long digest) {}

  private final class Comparison implements KeyComparison {
    private final Content row;
    private final long digest;
    private final Optional<StateKey> stored;
    private @Nullable Sent last;
    private boolean undeletable;

    Comparison(byte[] inTable) {
      BodyReader in = new BodyReader(inTable);
      row = in.hasMore() ? in.choice(Content.class) : Content.DELETED;
      digest = in.hasMore() ? in.number() : 0;
      stored = SourceSide.address(in);
    }

    /** A key moves to another partition when the topic gets more of them. */
    @Override
    public void add(byte[] inTopic) {
      BodyReader in = new BodyReader(inTopic);
      Sent sent =
          new Sent(
              RecordBytes.read(in.text(), in), in.flag(), in.choice(Content.class), in.number());
      if (last == null
          || last.record.partition() == sent.record.partition()
          || last.record.timestamp() <= sent.record.timestamp()) {
        last = sent;
      }
    }

    @Override
    public Verdict verdict() {
      Verdict verdict = judge();
      return otherKeys && verdict.isDifference() ? Verdict.OTHER_KEYS : verdict;
    }

    private Verdict judge() {
      ReadSettings settings = config().reading();
      if (row == Content.UNREADABLE) {
        return Verdict.UNREADABLE;
      } else if (last == null || last.content == Content.DELETED) {
        return row != Content.VALUE
            ? Verdict.GONE
            : last == null && settings.followFrom().isPresent()
                ? Verdict.UNWANTED
                : last == null && lostStart ? Verdict.LOST_START : Verdict.MISSING;
      } else if (last.content == Content.UNREADABLE) {
        return Verdict.BAD_RECORD;
      } else if (row == Content.DROPPED) {
        return Verdict.UNWANTED;
      } else if (row == Content.DELETED) {
        return settings.deletes() == ReadSettings.Deletes.IGNORE
            ? Verdict.UNWANTED
            : transformed ? judgeDeleted(last) : Verdict.EXTRA;
      }
      return last.digest == digest ? Verdict.EQUAL : Verdict.DIFFERENT;
    }

    /** Transforms can drop a delete, or make a record with a value of it. */
    private Verdict judgeDeleted(Sent sent) {
      Optional<DecodedRow> gone = locator.locate(key(sent)).map(SourceTable.Row::decoded);
      if (gone.isEmpty()) {
        // Its row may be newer than the scan, and cannot be looked up.
        return sent.afterScan ? Verdict.CHANGING : Verdict.EXTRA;
      }
      try {
        return records
            .withdrawal(gone.get())
            .map(
                due ->
                    due.value() != null && due.value().digest() == sent.digest
                        ? Verdict.GONE
                        : Verdict.EXTRA)
            .orElse(Verdict.UNWANTED);
      } catch (DataException e) {
        undeletable = true;
        return Verdict.EXTRA;
      }
    }

    @Override
    public byte[] address() {
      return locate()
          .map(address -> write(address, new BodyWriter()).done())
          .orElse(Pipeline.ABSENT);
    }

    @Override
    public Example example() {
      List<Expected> rows = new ArrayList<>();
      table.fetch(
          stored.stream().toList(),
          found -> Optional.ofNullable(due(found).record).ifPresent(rows::add));
      Optional<RowFields> inTopic =
          Optional.ofNullable(last)
              .flatMap(
                  sent ->
                      reader
                          .first(
                              new TopicPartition(sent.record.topic(), sent.record.partition()),
                              sent.record.offset())
                          .filter(record -> record.offset() == sent.record.offset()))
              .map(records::value);
      Optional<Expected> inTable = rows.stream().findFirst();
      return Example.of(
          verdict(),
          config().table(),
          last != null
              ? RowFields.of(key(last)).toString()
              : inTable
                  .map(Expected::key)
                  .map(RowFields::toString)
                  .orElseGet(() -> stored.orElseThrow().toString()),
          fields(inTopic),
          fields(inTable.map(Expected::value)));
    }

    @Override
    public boolean repair() throws InterruptedException {
      if (undeletable) {
        findings.note(
            "A transform fails on deletes, so the source cannot withdraw a record. Give it the"
                + " predicate RecordIsTombstone, with negate=true.");
        return false;
      }
      Optional<StateKey> address = locate().filter(SourceSide.this::isChosen);
      if (address.isPresent()) {
        repairs.add(config().table(), address.get());
      } else {
        findings.note(
            "The source cannot withdraw a record whose key is not of its form. Send that key's"
                + " tombstone yourself.");
      }
      return address.isPresent();
    }

    private Optional<StateKey> locate() {
      return stored.or(
          () ->
              Optional.ofNullable(last)
                  .flatMap(sent -> locator.locate(key(sent)))
                  .map(SourceTable.Row::address));
    }

    private SchemaAndValue key(Sent sent) {
      return records.key(sent.record);
    }

    private static Map<String, String> fields(Optional<RowFields> row) {
      return row.<Map<String, String>>map(RowFields::byName).orElse(Map.of());
    }
  }
}
