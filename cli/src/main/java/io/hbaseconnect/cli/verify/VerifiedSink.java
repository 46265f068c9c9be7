package io.hbaseconnect.cli.verify;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import io.hbaseconnect.cli.command.Mistake;
import io.hbaseconnect.cli.spill.Fact;
import io.hbaseconnect.cli.worker.SinkGroup;
import io.hbaseconnect.cli.worker.TopicReader;
import io.hbaseconnect.sink.config.SinkConfig;
import io.hbaseconnect.sink.config.TopicConfig;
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

/** A sink's topics, and the tables that should hold what their records say. */
final class VerifiedSink implements Pipeline {
  private final VerifyContext context;
  private final SinkConfig config;
  private final SinkTranslation translation;
  private final SinkRepairs repairs;
  private final BadRecords badRecords;
  private final ClusterClock clock;
  private final TopicReader topics;
  private final SinkGroup group;
  private final Map<TableName, SinkSide> sides = new HashMap<>();

  VerifiedSink(VerifyContext context, SinkConfig config, SinkRepairs repairs) {
    this.context = context;
    this.config = config;
    this.repairs = repairs;
    translation = new SinkTranslation(config, context.converters(), context.client());
    badRecords = new BadRecords(context.findings());
    clock = ClusterClock.of(context.client());
    topics = TopicReader.ofSink(context.worker(), context.settings());
    group = new SinkGroup(context.worker(), context.settings());
  }

  @Override
  public void readTopics(Consumer<Fact> facts) {
    Set<String> existing = topics.partitions().stream().map(TopicPartition::topic).collect(toSet());
    if (existing.isEmpty() || !existing.containsAll(config.topics().known())) {
      throw new Mistake(
          existing.isEmpty()
              ? "None of the sink's topics exists, or they may not be read."
              : "These topics do not exist, or may not be read: "
                  + Sets.difference(config.topics().known(), existing));
    }
    long before = clock.millis();
    topics.readToEnd(record -> read(record, facts));
    for (String topic : existing) {
      TopicConfig own = config.topics().of(topic);
      if (own.tableExpression() == null) {
        side(translation.lane(own.table(topic), topic));
      }
    }
    boolean lostStart = !context.noteLostStarts(topics).isEmpty();
    sides.values().forEach(side -> side.topicsRead(before, lostStart));
  }

  @Override
  public void scanTables(Consumer<Fact> facts) {
    context.chosen().choose(List.copyOf(sides.keySet())).forEach(table -> side(table).scan(facts));
  }

  @Override
  public List<byte[]> fetch(List<Fact> addresses) {
    return TableKey.fetchByTable(addresses, (table, bodies) -> side(table).fetch(bodies));
  }

  @Override
  public Pace awaitConnector(Duration limit) throws InterruptedException {
    Map<TopicPartition, Long> awaited = topics.afterLastRecords();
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
    try (group) {
      topics.close();
    }
  }

  private void read(ConsumerRecord<byte[], byte[]> record, Consumer<Fact> facts) {
    List<SinkTranslation.Change> changes =
        translation.of(record, refusal -> badRecords.add(record, refusal));
    for (SinkTranslation.Change made : changes) {
      TableName table = made.lane().table();
      byte[] row = made.change().row();
      if (side(made.lane()).isChosen(row) && context.chosen().table().orElse(table).equals(table)) {
        facts.accept(new Fact(new TableKey(table, row).bytes(), ChangeBytes.write(record, made)));
      }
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
