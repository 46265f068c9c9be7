package io.hbaseconnect.cli.verify;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Sets;
import io.hbaseconnect.cli.command.Mistake;
import io.hbaseconnect.cli.spill.Fact;
import io.hbaseconnect.cli.worker.LoadedConverter;
import io.hbaseconnect.cli.worker.TopicReader;
import io.hbaseconnect.cli.worker.TransformChain;
import io.hbaseconnect.source.assignment.TableDiscovery;
import io.hbaseconnect.source.config.ReadSettings;
import io.hbaseconnect.source.config.SourceConfig;
import io.hbaseconnect.source.config.TableConfig;
import io.hbaseconnect.source.inspect.RunningSource;
import io.hbaseconnect.source.inspect.SourceTable;
import io.hbaseconnect.source.state.TaskReport;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.TableName;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** A source's tables, and the topics that should hold their rows. */
final class VerifiedSource implements Pipeline {
  /** A source without a state table is given this much beyond its own pauses. */
  private static final Duration UNSEEN_WORK = Duration.ofSeconds(5);

  private final VerifyContext context;
  private final RunningSource source;
  private final TopicReader topics;
  private final TransformChain<SourceRecord> transforms;
  private final SourceRepairs repairs;
  private final Map<TableName, SourceSide> sides = new LinkedHashMap<>();
  private final Map<ByteBuffer, SourceSide> byHeader = new HashMap<>();
  private final Map<String, SourceSide> byTopic = new HashMap<>();
  private long lookedAt;

  VerifiedSource(VerifyContext context, boolean repairing) throws InterruptedException {
    this.context = context;
    SourceConfig config = new SourceConfig(context.settings());
    List<TableName> all = TableDiscovery.find(config, context.client());
    if (all.isEmpty()) {
      throw new Mistake(TableDiscovery.NO_MATCH);
    }
    List<TableName> tables = context.chosen().choose(all);
    source = new RunningSource(context.client(), config);
    if (repairing) {
      tables.forEach(source::requireRunning);
    }
    transforms = new TransformChain<>(context.worker(), context.settings());
    repairs = new SourceRepairs(source, context.progress());
    topics = TopicReader.ofSource(context.worker(), context.settings(), byTopic.keySet());
    Map<SourceSide, TransformTrial> trials = new LinkedHashMap<>();
    for (TableName table : tables) {
      SourceTable opened = new SourceTable(context.client(), config.table(table));
      SourceSide side = new SourceSide(opened, context, transforms, topics, repairs);
      trials.put(side, side.beginTrial());
    }
    // An envelope has the time in milliseconds, and a transform may take it in seconds.
    Thread.sleep(transforms.mayReadClock() ? 1100 : 2);
    trials.forEach(
        (side, trial) -> {
          Optional<String> topic = side.config().route().topic();
          boolean mayShare =
              all.stream()
                      .filter(table -> config.table(table).route().topic().equals(topic))
                      .count()
                  > 1;
          if (side.adopt(trial.repeat(), mayShare)) {
            sides.put(side.config().table(), side);
          }
        });
    RetentionWarnings.of(
            context.settings(),
            all,
            tables,
            context.client(),
            context.worker(),
            context.findings()::note)
        .forEach(context.findings()::note);
  }

  @Override
  public void readTopics(Consumer<Fact> facts) {
    lookedAt = source.latestMillis();
    sides
        .values()
        .forEach(side -> side.topics().forEach(topic -> byTopic.putIfAbsent(topic, side)));
    Set<String> existing = topics.partitions().stream().map(TopicPartition::topic).collect(toSet());
    for (String topic : Sets.difference(byTopic.keySet(), existing)) {
      context.findings().note("The topic " + topic + " does not exist, or may not be read.");
    }
    topics.readToEnd(
        record ->
            owner(record, requireNonNull(byTopic.get(record.topic())))
                .ifPresent(side -> side.read(record, facts)),
        context.progress());
    sides.forEach(
        (table, side) -> {
          if (source.reports(table).stream()
              .anyMatch(report -> report.metric(TaskReport.OTHER_KEYS) > 0)) {
            side.noteOtherKeys();
          }
        });
    Set<String> lost = context.noteLostStarts(topics);
    sides.values().stream()
        .filter(side -> !Collections.disjoint(lost, side.topics()))
        .forEach(SourceSide::noteLostStart);
  }

  @Override
  public void scanTables(Consumer<Fact> facts) {
    sides.values().forEach(side -> side.scan(facts));
  }

  @Override
  public void fetch(List<Fact> addresses, Consumer<Fact> facts) {
    TableKey.fetchByTable(addresses, (table, bodies) -> side(table).fetch(bodies), facts);
  }

  @Override
  public Pace awaitConnector(Duration limit) throws InterruptedException {
    Stopwatch waited = Stopwatch.createStarted();
    return context.awaitConnector(
        limit,
        () ->
            sides.values().stream()
                .map(side -> pace(side.config(), waited.elapsed()))
                .max(Comparator.naturalOrder())
                .orElseThrow());
  }

  @Override
  public KeyComparison compare(byte[] key, byte[] inTable) {
    return side(TableKey.of(key).table()).compare(inTable);
  }

  @Override
  public void finishRepairs() throws InterruptedException {
    repairs.finish();
  }

  @Override
  public void close() {
    try (transforms) {
      topics.close();
    }
  }

  private Pace pace(TableConfig config, Duration waited) {
    ReadSettings settings = config.reading();
    if (!settings.reconciles()) {
      context
          .findings()
          .note(
              "A source without a state table does not show how far it is. Rows that it has not"
                  + " reached count as differences.");
      return waited.compareTo(
                  UNSEEN_WORK.plusMillis(settings.delayMillis() + settings.pollIntervalMillis()))
              < 0
          ? Pace.BEHIND
          : Pace.CAUGHT_UP;
    }
    OptionalLong delivered = source.deliveredUpTo(config.table());
    return delivered.isEmpty()
        ? Pace.STOPPED
        : delivered.getAsLong() > lookedAt ? Pace.CAUGHT_UP : Pace.BEHIND;
  }

  /** Tables can share a topic. A record that names none is the first one's. */
  private Optional<SourceSide> owner(ConsumerRecord<byte[], byte[]> record, SourceSide first) {
    Header header = record.headers().lastHeader(SourceRecords.TABLE_HEADER);
    if (header == null) {
      return Optional.of(first);
    }
    return Optional.ofNullable(
            byHeader.computeIfAbsent(
                ByteBuffer.wrap(requireNonNullElse(header.value(), ABSENT)),
                bytes -> named(record.topic(), header)))
        .filter(
            side -> side.config().route().topic().orElse(record.topic()).equals(record.topic()));
  }

  /** A header converter can take a table's name for a number or a date, so both go through it. */
  private @Nullable SourceSide named(String topic, Header header) {
    LoadedConverter converter = context.converters().header();
    Object name = converter.readHeader(topic, header.key(), header.value()).value();
    return sides.values().stream()
        .filter(
            side ->
                Objects.equals(
                    name,
                    converter
                        .headerAsReadBack(
                            topic,
                            header.key(),
                            new SchemaAndValue(
                                Schema.STRING_SCHEMA, side.config().table().getNameAsString()))
                        .value()))
        .findFirst()
        .orElse(null);
  }

  private SourceSide side(TableName table) {
    return requireNonNull(sides.get(table));
  }
}
