package io.hbaseconnect.cli.worker;

import io.hbaseconnect.cli.command.WorkerConfig;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.storage.ConverterType;

/** The three converters of one connector. */
public record RecordConverters(LoadedConverter key, LoadedConverter value, LoadedConverter header) {
  public static RecordConverters load(WorkerConfig worker, Map<String, String> connector) {
    return new RecordConverters(
        LoadedConverter.load(ConverterType.KEY, worker, connector),
        LoadedConverter.load(ConverterType.VALUE, worker, connector),
        LoadedConverter.load(ConverterType.HEADER, worker, connector));
  }

  /**
   * The record that a sink would get. Throws whatever a converter throws for bytes that it cannot
   * read.
   */
  public SinkRecord toSinkRecord(ConsumerRecord<byte[], byte[]> record) {
    SchemaAndValue ownKey = key.read(record, record.key());
    SchemaAndValue ownValue = value.read(record, record.value());
    ConnectHeaders headers = new ConnectHeaders();
    record
        .headers()
        .forEach(
            own ->
                headers.add(own.key(), header.readHeader(record.topic(), own.key(), own.value())));
    return new SinkRecord(
        record.topic(),
        record.partition(),
        ownKey.schema(),
        ownKey.value(),
        ownValue.schema(),
        ownValue.value(),
        record.offset(),
        record.timestamp() < 0 ? null : record.timestamp(),
        record.timestampType(),
        headers);
  }
}
