package io.hbaseconnect.sink.input;

import io.hbaseconnect.common.record.ConnectValue;
import io.hbaseconnect.common.record.RecordView;
import io.hbaseconnect.sink.input.ChangeEvent.Operation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * What holds for all change envelopes: they may come as JSON text, and be followed by tombstones.
 */
abstract class EnvelopeFormat implements InputFormat {
  /** For each partition whose last change was a delete, its record key. */
  private final Map<Integer, ConnectValue> lastDeletes = new HashMap<>();

  /** The changes in a record's {@link RecordView#envelope}. */
  abstract List<ChangeEvent> changes(RecordView view);

  /** What a record without changes has removed all the same. */
  abstract List<? extends Part> removals(RecordView view);

  /** The delete that a tombstone stands for, if any. */
  abstract List<ChangeEvent> tombstone(RecordView view);

  boolean createsRow(ChangeEvent event) {
    return event.operation() == Operation.CREATE;
  }

  @Override
  public final List<Part> open(RecordView view, int partition) {
    if (view.value().value() == null) {
      // The tombstone after a delete knows less than that delete. One that comes alone is applied,
      // as compaction may have dropped its delete.
      ConnectValue deleted = lastDeletes.get(partition);
      return deleted != null && Objects.deepEquals(deleted.value(), view.key().value())
          ? List.of()
          : payloads(tombstone(view));
    }
    lastDeletes.remove(partition);
    RecordView opened = view.withEnvelope(Envelopes.parsed(view.value()));
    List<ChangeEvent> events = changes(opened);
    if (events.isEmpty()) {
      return List.copyOf(removals(opened));
    } else if (events.get(0).operation() == Operation.DELETE) {
      lastDeletes.put(partition, view.key());
    }
    return payloads(events);
  }

  private List<Part> payloads(List<ChangeEvent> events) {
    return events.stream()
        .<Part>map(event -> new Payload(event.view(), event, createsRow(event)))
        .toList();
  }
}
