package io.hbaseconnect.cli.worker;

import io.hbaseconnect.cli.command.ConfigFile;
import io.hbaseconnect.cli.command.Mistake;
import io.hbaseconnect.cli.command.Plugin;
import io.hbaseconnect.cli.command.WorkerConfig;
import io.hbaseconnect.common.config.Transforms;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.errors.RetriableException;
import org.apache.kafka.connect.transforms.Transformation;
import org.apache.kafka.connect.transforms.predicates.Predicate;
import org.jspecify.annotations.Nullable;

/** A connector's transforms with their predicates, loaded and applied as by its worker. */
public final class TransformChain<R extends ConnectRecord<R>> implements AutoCloseable {
  private final List<Stage<R>> stages = new ArrayList<>();

  private record Stage<R extends ConnectRecord<R>>(
      String alias,
      Plugin<Transformation<R>> transform,
      Optional<Plugin<Predicate<R>>> predicate,
      boolean negate) {
    @Nullable R apply(R record) {
      boolean applies =
          predicate.map(plugin -> plugin.call(own -> own.test(record)) != negate).orElse(true);
      return applies ? transform.<@Nullable R>call(own -> own.apply(record)) : record;
    }
  }

  /** A transform fails on a record. */
  public static final class Failure extends DataException {
    private final String withoutContents;

    private Failure(String alias, RuntimeException cause, boolean mayQuoteMasked) {
      super("the transform " + alias + " fails. " + cause.getMessage(), cause);
      withoutContents =
          mayQuoteMasked
              ? "the transform "
                  + alias
                  + " fails with "
                  + cause.getClass().getSimpleName()
                  + ". Its message is left out, as it could quote what the config masks."
              : String.valueOf(getMessage());
    }

    /** The message, less whatever may quote a field that this transform or a later one masks. */
    public String withoutContents() {
      return withoutContents;
    }
  }

  /** Refuses a variable without a value, which MaskField would take for a field's name. */
  public TransformChain(WorkerConfig worker, Map<String, String> connector) {
    List<String> open = unresolvedKeys(connector);
    if (!open.isEmpty()) {
      throw new Mistake(
          String.join(", ", open)
              + ": No record is shown or written while a transform's variable has no value, as it"
              + " might not be masked. Give a --worker-config whose provider has that value.");
    }
    for (String alias : Transforms.aliases(connector)) {
      String prefix = "transforms." + alias + ".";
      stages.add(
          new Stage<>(
              alias,
              load(worker, connector, prefix, Transformation.class),
              Optional.of(connector.getOrDefault(prefix + "predicate", "").strip())
                  .filter(name -> !name.isEmpty())
                  .map(
                      name -> load(worker, connector, "predicates." + name + ".", Predicate.class)),
              Boolean.parseBoolean(connector.getOrDefault(prefix + "negate", "").strip())));
    }
  }

  /** The settings of transforms and predicates that still have a config provider's variable. */
  public static List<String> unresolvedKeys(Map<String, String> connector) {
    return new ConfigFile(connector)
        .unresolvedKeys().stream()
            .filter(key -> key.startsWith("transforms") || key.startsWith("predicates"))
            .toList();
  }

  public boolean isEmpty() {
    return stages.isEmpty();
  }

  /** Kafka's transforms and ours take all that they add from the record or the table. */
  public boolean mayReadClock() {
    return !stages.stream().allMatch(stage -> stage.transform.isBundled());
  }

  /**
   * Null for a record that is dropped. A transform's failure on the record is thrown as a {@link
   * Failure} that names it. One that a worker would retry says nothing of the record.
   */
  public @Nullable R apply(R record) {
    R current = record;
    for (int i = 0; current != null && i < stages.size(); i++) {
      Stage<R> stage = stages.get(i);
      try {
        current = stage.apply(current);
      } catch (RetriableException | org.apache.kafka.common.errors.RetriableException e) {
        throw new Mistake("The transform " + stage.alias + " cannot work now. " + e.getMessage());
      } catch (RuntimeException e) {
        throw new Failure(stage.alias, e, i < stages.size() - 1 || !stage.transform.isBundled());
      }
    }
    return current;
  }

  @Override
  public void close() {
    for (Stage<R> stage : stages) {
      stage.transform.run(Transformation::close);
      stage.predicate.ifPresent(plugin -> plugin.run(Predicate::close));
    }
  }

  @SuppressWarnings("unchecked") // A worker gives either kind of record to any transform.
  private static <T extends Configurable> Plugin<T> load(
      WorkerConfig worker, Map<String, String> connector, String prefix, Class<?> kind) {
    Map<String, String> settings = WorkerConfig.below(connector, prefix);
    String type = settings.getOrDefault("type", "").strip();
    if (type.isEmpty()) {
      throw new Mistake(prefix + "type: This setting is missing.");
    }
    Plugin<T> plugin = (Plugin<T>) worker.plugins().load(prefix + "type", type, kind);
    try {
      plugin.run(own -> own.configure(settings));
    } catch (ConfigException e) {
      throw new Mistake(prefix + "*: " + e.getMessage());
    }
    return plugin;
  }
}
