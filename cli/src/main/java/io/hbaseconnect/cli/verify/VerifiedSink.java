package io.hbaseconnect.cli.verify;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import io.hbaseconnect.cli.command.Mistake;
import io.hbaseconnect.cli.spill.Fact;
import io.hbaseconnect.cli.worker.SinkGroup;
import io.hbaseconnect.cli.worker.TopicReader;
import io.hbaseconnect.common.mapping.Column;
import io.hbaseconnect.sink.ExactJsonConverter;
import io.hbaseconnect.sink.config.SinkConfig;
import io.hbaseconnect.source.read.ClusterClock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.TableName;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** A sink's topics, and the tables that should hold what their records say. */
final class VerifiedSink implements Pipeline {
  private final VerifyContext context;
  private final Set<Column> ignored;
  private final SinkRecords records;
  private final SinkTranslation translation;
  private final SinkRepairs repairs;
  private final SinkRefusals refusals;
  private final ClockProbe probe;
  private final ClusterClock clock;
  private final TopicReader topics;
  private final SinkGroup group;
  private final Map<TableName, SinkSide> sides = new HashMap<>();
  private boolean rounded;

  /** With {@code allowsBadRecords}, the sink is taken to have refused all that are bad here. */
  VerifiedSink(
      VerifyContext context, SinkConfig config, SinkRepairs repairs, boolean allowsBadRecords) {
    this.context = context;
    this.repairs = repairs;
    ignored = context.ignored().stream().map(VerifiedSink::column).collect(toSet());
    records = new SinkRecords(context, allowsBadRecords);
    translation = new SinkTranslation(config, records, context.client());
    refusals =
        new SinkRefusals(context.findings(), allowsBadRecords || config.toleratesBadRecords());
    probe = new ClockProbe(translation, context.findings());
    clock = ClusterClock.of(context.client());
    topics = TopicReader.ofSink(context.worker(), context.settings());
    group = new SinkGroup(context.worker(), context.settings());
  }

  @Override
  public void readTopics(Consumer<Fact> facts) {
    Set<String> existing = topics.partitions().stream().map(TopicPartition::topic).collect(toSet());
    Set<String> listed = TopicReader.listed(context.settings());
    if (existing.isEmpty() || !existing.containsAll(listed)) {
      throw new Mistake(
          existing.isEmpty()
              ? "None of the sink's topics exists, or they may not be read."
              : "These topics do not exist, or may not be read: "
                  + Sets.difference(listed, existing));
    }
    long before = clock.millis();
    topics.readToEnd(record -> read(record, facts), context.progress());
    translation.fixedLanes(existing).forEach(this::side);
    probe.run();
    boolean lostStart = !context.noteLostStarts(topics).isEmpty();
    sides.forEach(
        (table, side) ->
            side.topicsRead(
                new SinkSide.Look(
                    before,
                    lostStart,
                    refusals.mayHaveBeenWritten(),
                    probe.hasKeysFromClock(),
                    Set.copyOf(Sets.union(ignored, probe.columnsFromClock(table))))));
  }

  @Override
  public void scanTables(Consumer<Fact> facts) {
    if (sides.isEmpty()) {
      context.findings().doubt("No record leads to a table, so none was compared.");
    }
    context.chosen().choose(List.copyOf(sides.keySet())).forEach(table -> side(table).scan(facts));
  }

  @Override
  public void fetch(List<Fact> addresses, Consumer<Fact> facts) {
    TableKey.byTable(addresses).forEach((table, some) -> side(table).fetch(some, facts));
  }

  @Override
  public Pace awaitConnector(Duration limit) throws InterruptedException {
    return awaitCommit(topics.afterLastRecords(), limit);
  }

  @Override
  public void conclude(Duration limit) throws InterruptedException {
    if (!refusals.awaited().isEmpty()) {
      awaitCommit(refusals.awaited(), limit);
      refusals.conclude(group.committed());
    }
  }

  private Pace awaitCommit(Map<TopicPartition, Long> awaited, Duration limit)
      throws InterruptedException {
    return context.awaitConnector(
        limit,
        () -> {
          Map<TopicPartition, Long> committed = group.committed();
          return awaited.entrySet().stream()
                  .allMatch(end -> committed.getOrDefault(end.getKey(), 0L) >= end.getValue())
              ? Pace.CAUGHT_UP
              : group.hasMembers() ? Pace.BEHIND : Pace.STOPPED;
        });
  }

  @Override
  public KeyComparison compare(byte[] key, byte[] inTable) {
    TableKey row = TableKey.of(key);
    return side(row.table()).compare(row.key(), inTable);
  }

  @Override
  public void finishRepairs() {
    repairs.finish();
  }

  @Override
  public void close() {
    try (group;
        records) {
      topics.close();
    }
  }

  private void read(ConsumerRecord<byte[], byte[]> record, Consumer<Fact> facts) {
    List<SinkTranslation.Change> changes =
        translation.of(
            record,
            refusal -> {
              if (isChosen(refusal.table())) {
                refusals.add(record, refusal);
              }
            });
    List<SinkTranslation.Change> chosen =
        changes.stream().filter(made -> isChosen(made.lane().table())).toList();
    if (!chosen.isEmpty()) {
      doubtRounding(record);
      if (records.mayReadClock()) {
        probe.offer(record, chosen);
      }
    }
    for (SinkTranslation.Change made : changes) {
      TableName table = made.lane().table();
      byte[] row = made.change().row();
      if (side(made.lane()).isChosen(row) && isChosen(table)) {
        facts.accept(new Fact(new TableKey(table, row).bytes(), ChangeBytes.write(record, made)));
      }
    }
  }

  /** The sink and this command would round alike, and so agree on a number that no record has. */
  private void doubtRounding(ConsumerRecord<byte[], byte[]> record) {
    if (!rounded && records.isRounded(record)) {
      rounded = true;
      context
          .findings()
          .doubt(
              ("JsonConverter changes a number in %s-%d at offset %d, so not every value was"
                   + " compared. For long numbers give the sink %s, and then run verify --repair."
                   + " NaN and infinities need a format other than JSON with schemas.")
                  .formatted(
                      record.topic(),
                      record.partition(),
                      record.offset(),
                      ExactJsonConverter.class.getName()));
    }
  }

  /** What has no known table may be any table's. */
  private boolean isChosen(@Nullable TableName table) {
    return table == null || context.chosen().table().orElse(table).equals(table);
  }

  private static Column column(String ignored) {
    try {
      return Column.parse(ignored);
    } catch (IllegalArgumentException e) {
      throw new Mistake("--ignore " + ignored + ": " + e.getMessage());
    }
  }

  private SinkSide side(SinkTranslation.Lane lane) {
    return sides.computeIfAbsent(
        lane.table(), unused -> new SinkSide(context, translation, repairs, lane));
  }

  private SinkSide side(TableName table) {
    return requireNonNull(sides.get(table));
  }
}
