package io.hbaseconnect.tool;

import com.alibaba.otter.canal.connector.kafka.producer.CanalKafkaProducer;
import com.alibaba.otter.canal.instance.core.CanalInstance;
import com.alibaba.otter.canal.instance.core.CanalMQConfig;
import com.alibaba.otter.canal.instance.manager.CanalInstanceWithManager;
import com.alibaba.otter.canal.instance.manager.model.Canal;
import com.alibaba.otter.canal.instance.manager.model.CanalParameter;
import com.alibaba.otter.canal.server.CanalMQStarter;
import com.alibaba.otter.canal.server.embedded.CanalServerWithEmbedded;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;

/** Runs Canal's server and its Kafka producer for one database, as Canal's launcher does. */
public final class Main {
  private static final String DESTINATION = "sandbox";

  private Main() {}

  public static void main(String[] arguments) throws IOException {
    Properties settings = new Properties();
    try (var in = Files.newBufferedReader(Path.of("config.properties"))) {
      settings.load(in);
    }
    CanalServerWithEmbedded server = CanalServerWithEmbedded.instance();
    server.setCanalInstanceGenerator(destination -> instance(settings));
    server.start();
    server.start(DESTINATION);
    CanalKafkaProducer producer = new CanalKafkaProducer();
    producer.init(settings);
    new CanalMQStarter(producer).start(DESTINATION);
  }

  private static CanalInstance instance(Properties settings) {
    CanalParameter parameters = new CanalParameter();
    parameters.setDbAddresses(
        List.of(
            new InetSocketAddress(
                settings.getProperty("host"), Integer.parseInt(settings.getProperty("port")))));
    parameters.setDbUsername(settings.getProperty("user"));
    parameters.setDbPassword(settings.getProperty("password"));
    parameters.setSlaveId(2L);
    parameters.setIndexMode(CanalParameter.IndexMode.MEMORY);
    parameters.setDetectingEnable(false);
    Canal canal = new Canal();
    canal.setId(1L);
    canal.setName(DESTINATION);
    canal.setCanalParameter(parameters);
    CanalMQConfig queue = new CanalMQConfig();
    queue.setTopic(settings.getProperty("kafka_topic"));
    queue.setPartition(0);
    return new CanalInstanceWithManager(canal, ".*\\..*") {
      @Override
      public CanalMQConfig getMqConfig() {
        return queue;
      }
    };
  }
}
