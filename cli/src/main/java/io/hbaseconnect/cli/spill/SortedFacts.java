package io.hbaseconnect.cli.spill;

import io.hbaseconnect.cli.command.Mistake;
import io.hbaseconnect.common.sort.ExternalSorter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * Takes facts in any order, and gives them back by key. A key's facts stay in the order in which
 * they came. It can be read several times, and added to in between.
 */
public final class SortedFacts implements AutoCloseable {
  private static final long RUN_BYTES = 24 << 20;
  private static final int FAN_IN = 128;

  /** What a fact takes in the heap beyond its bytes. */
  private static final int OVERHEAD = 72;

  private final ExternalSorter<Fact> sorter =
      new ExternalSorter<>(Fact.BY_KEY, new FactSerializer(), FAN_IN, SortedFacts::failure);
  private final long runBytes;
  private List<Fact> held = new ArrayList<>();
  private long heldBytes;
  private long size;

  public SortedFacts() {
    this(RUN_BYTES);
  }

  SortedFacts(long runBytes) {
    this.runBytes = runBytes;
  }

  public void add(Fact fact) {
    held.add(fact);
    size++;
    heldBytes += OVERHEAD + fact.key().length + fact.body().length;
    if (heldBytes >= runBytes) {
      spill();
    }
  }

  public long size() {
    return size;
  }

  /** Reads from the first key on. */
  public FactCursor read() {
    spill();
    return new FactCursor(sorter.sorted());
  }

  @Override
  public void close() {
    sorter.close();
  }

  private void spill() {
    if (!held.isEmpty()) {
      sorter.spill(held);
      held = new ArrayList<>();
      heldBytes = 0;
    }
  }

  private static Mistake failure(IOException cause) {
    return new Mistake(
        "Cannot use the temporary files in "
            + System.getProperty("java.io.tmpdir")
            + " ("
            + cause.getMessage()
            + "). Name a folder with room as -Djava.io.tmpdir in JAVA_OPTS, or take a --sample.");
  }

  private static final class FactSerializer implements ExternalSorter.Serializer<Fact> {
    @Override
    public void write(Fact fact, @Nullable Fact before, Encoder out) throws IOException {
      out.writeBytes(fact.key());
      out.writeBytes(fact.body());
    }

    @Override
    public Fact read(@Nullable Fact before, Decoder in) throws IOException {
      return new Fact(in.readBytes(null).array(), in.readBytes(null).array());
    }
  }
}
