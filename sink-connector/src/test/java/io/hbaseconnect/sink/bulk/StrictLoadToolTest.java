package io.hbaseconnect.sink.bulk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.junit.jupiter.api.Test;

class StrictLoadToolTest {
  private static final TableName TABLE = TableName.valueOf("orders");

  private final Connection hbase =
      Reflection.newProxy(
          Connection.class,
          (proxy, method, arguments) -> {
            throw new AssertionError("HBase was called");
          });

  @Test
  void cancelledLoadCallsNoFurtherRegion() throws IOException {
    Configuration settings = new Configuration();
    settings.setInt("hbase.client.retries.number", 0);
    try (Load load = new Load(false, 0)) {
      StrictLoadTool tool =
          new StrictLoadTool(
              settings,
              new RawLocalFileSystem(),
              TableDescriptorBuilder.newBuilder(TABLE).build(),
              List.of(),
              load.cancellation());
      assertThatThrownBy(
              () -> tool.tryAtomicRegionLoad(hbase, TABLE, new byte[0], List.of(), false))
          .hasMessageContaining("HBase was called");

      load.cancelWriting();

      assertThat(tool.tryAtomicRegionLoad(hbase, TABLE, new byte[0], List.of(), false)).isEmpty();
    }
  }
}
