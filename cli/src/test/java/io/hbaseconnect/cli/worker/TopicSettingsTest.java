package io.hbaseconnect.cli.worker;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.cli.command.WorkerConfig;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TopicSettingsTest {
  @Test
  void kafkaThatCannotBeAskedIsNoFailure() throws InterruptedException {
    WorkerConfig worker = new WorkerConfig(Map.of("bootstrap.servers", "without a port"));

    TopicSettings topics = TopicSettings.read(worker, Map.of(), Set.of("orders"));

    assertThat(topics.described()).isEmpty();
    assertThat(topics.unseen().get("orders")).contains("bootstrap.servers");
  }
}
