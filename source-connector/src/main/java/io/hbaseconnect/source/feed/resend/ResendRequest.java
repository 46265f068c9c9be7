package io.hbaseconnect.source.feed.resend;

import static java.util.Objects.requireNonNull;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import io.hbaseconnect.source.state.StateFormat;
import io.hbaseconnect.source.state.StateKey;
import io.hbaseconnect.source.state.StateRange;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * An operator's wish that a running source send some rows again, as they stand.
 *
 * @param keys in order. One that the table lacks gets a tombstone
 * @param ranges in order. A key in them that the table lacks gets a tombstone if it was sent
 */
public record ResendRequest(List<StateKey> keys, List<StateRange> ranges) {
  /** The least range that holds all its keys. */
  public StateRange extent() {
    List<StateRange> all =
        Stream.concat(keys.stream().map(key -> new StateRange(key, key.next())), ranges.stream())
            .toList();
    return new StateRange(
        all.stream().map(StateRange::start).min(Comparator.naturalOrder()).orElseThrow(),
        all.stream().anyMatch(range -> range.stop() == null)
            ? null
            : all.stream()
                .map(range -> requireNonNull(range.stop()))
                .max(Comparator.naturalOrder())
                .orElseThrow());
  }

  /** As the value of a cell in the state table. */
  public byte[] write() {
    ByteArrayDataOutput body = ByteStreams.newDataOutput();
    body.writeInt(keys.size());
    keys.forEach(key -> StateFormat.putSized(body, key.bytes()));
    ranges.forEach(range -> StateFormat.putRange(body, range));
    return StateFormat.seal(ByteBuffer.wrap(body.toByteArray()));
  }

  public static ResendRequest read(byte[] value) {
    ByteBuffer body = StateFormat.open(value);
    List<StateKey> keys = new ArrayList<>();
    for (int count = body.getInt(); keys.size() < count; ) {
      keys.add(StateFormat.key(body, body.getInt()));
    }
    List<StateRange> ranges = new ArrayList<>();
    while (body.hasRemaining()) {
      ranges.add(StateFormat.range(body));
    }
    return new ResendRequest(keys, ranges);
  }
}
