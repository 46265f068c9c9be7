package org.example;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.transforms.Transformation;

/** A third party's transform. It adds the field {@code seen}, with the clock in whole seconds. */
public final class InsertClock<R extends ConnectRecord<R>> implements Transformation<R> {
  @Override
  public R apply(R record) {
    Map<Object, Object> value = new HashMap<>((Map<?, ?>) record.value());
    value.put("seen", Instant.now().getEpochSecond());
    return record.newRecord(
        record.topic(),
        record.kafkaPartition(),
        null,
        record.key(),
        null,
        value,
        record.timestamp());
  }

  @Override
  public ConfigDef config() {
    return new ConfigDef();
  }

  @Override
  public void configure(Map<String, ?> settings) {}

  @Override
  public void close() {}
}
