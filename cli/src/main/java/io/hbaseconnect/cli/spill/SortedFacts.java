package io.hbaseconnect.cli.spill;

import com.google.common.collect.Iterators;
import io.hbaseconnect.cli.command.Mistake;
import io.hbaseconnect.common.sort.ExternalSorter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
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
  private static final int LARGE_BODY = 32 << 10;

  /** What a fact takes in the heap beyond its bytes. */
  private static final int OVERHEAD = 72;

  private final ExternalSorter<Item> sorter =
      new ExternalSorter<>(
          Comparator.comparing(Item::key, Arrays::compareUnsigned),
          new ItemSerializer(),
          FAN_IN,
          SortedFacts::failure);
  private final LargeBodies largeBodies = new LargeBodies();
  private final long runBytes;
  private List<Item> held = new ArrayList<>();
  private long heldBytes;
  private long size;

  /** A fact as it is sorted. A large one has a reference in place of its body. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and its bytes never changed.
  private record Item(byte[] key, byte[] body, boolean large) {}

  public SortedFacts() {
    this(RUN_BYTES);
  }

  SortedFacts(long runBytes) {
    this.runBytes = runBytes;
  }

  public void add(Fact fact) {
    Item item = pack(fact);
    held.add(item);
    size++;
    heldBytes += OVERHEAD + item.key.length + item.body.length;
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
    return new FactCursor(Iterators.transform(sorter.sorted(), this::unpack));
  }

  @Override
  public void close() {
    try (sorter) {
      largeBodies.close();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private Item pack(Fact fact) {
    boolean large = fact.body().length > LARGE_BODY;
    try {
      return new Item(fact.key(), large ? largeBodies.put(fact.body()) : fact.body(), large);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private Fact unpack(Item item) {
    try {
      return new Fact(item.key, item.large ? largeBodies.get(item.body) : item.body);
    } catch (IOException e) {
      throw failure(e);
    }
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

  private static final class ItemSerializer implements ExternalSorter.Serializer<Item> {
    @Override
    public void write(Item item, @Nullable Item before, Encoder out) throws IOException {
      out.writeBytes(item.key);
      out.writeBytes(item.body);
      out.writeBoolean(item.large);
    }

    @Override
    public Item read(@Nullable Item before, Decoder in) throws IOException {
      return new Item(in.readBytes(null).array(), in.readBytes(null).array(), in.readBoolean());
    }
  }
}
