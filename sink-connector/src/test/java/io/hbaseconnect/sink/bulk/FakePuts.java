package io.hbaseconnect.sink.bulk;

import io.hbaseconnect.sink.buffer.BufferedChange;
import io.hbaseconnect.sink.buffer.FlushMode;
import io.hbaseconnect.sink.write.TableSink;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.util.Bytes;

/** Puts that wait until a test writes them. */
final class FakePuts implements TableSink {
  private final List<BufferedChange> waiting = new ArrayList<>();
  FlushMode mode;

  /** Acknowledges the waiting changes, and returns their rows. */
  List<String> write() {
    List<String> rows = waiting.stream().map(put -> Bytes.toString(put.change().row())).toList();
    waiting.forEach(put -> put.tracked().acknowledge());
    waiting.clear();
    return rows;
  }

  @Override
  public void add(BufferedChange change) {
    waiting.add(change);
  }

  @Override
  public void collect() {}

  @Override
  public void dispatch(FlushMode given) {
    mode = given;
  }

  @Override
  public boolean isIdle() {
    return waiting.isEmpty();
  }

  @Override
  public boolean isWriting() {
    return false;
  }

  @Override
  public boolean isSaturated() {
    return false;
  }

  @Override
  public long nextLook() {
    return Long.MAX_VALUE;
  }

  @Override
  public void assigned() {}

  @Override
  public void dropRevoked() {
    waiting.removeIf(put -> put.tracked().tracker().isRevoked());
  }

  @Override
  public boolean writesRevoked() {
    return false;
  }

  @Override
  public List<Delete> takeBack() {
    return List.of();
  }
}
