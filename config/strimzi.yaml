# Workers and both connectors for the Strimzi operator: kubectl apply -f strimzi.yaml
# Strimzi builds the workers' image. Serve the plugin's archive at a URL that the cluster can reach.
apiVersion: kafka.strimzi.io/v1
kind: KafkaConnect
metadata:
  name: connect-hbase
  annotations:
    strimzi.io/use-connector-resources: "true"
spec:
  replicas: 2
  bootstrapServers: my-cluster-kafka-bootstrap:9092
  groupId: connect-hbase
  configStorageTopic: connect-hbase-configs
  offsetStorageTopic: connect-hbase-offsets
  statusStorageTopic: connect-hbase-status
  config:
    exactly.once.source.support: enabled
    offset.flush.interval.ms: 10000
    # Keep this if you turn exactly-once support off: see docs/source.md.
    isolation.level: read_committed
  build:
    output:
      type: docker
      image: YOUR_REGISTRY/connect-hbase:latest
    plugins:
      - name: kafka-connect-hbase
        artifacts:
          - type: zip
            url: https://YOUR_SERVER/kafka-connect-hbase-0.3.0.zip
            sha512sum: THE_FIRST_WORD_OF_ITS_SHA512_FILE
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaConnector
metadata:
  name: hbase-sink
  labels:
    strimzi.io/cluster: connect-hbase
spec:
  class: io.hbaseconnect.sink.HBaseSinkConnector
  tasksMax: 2
  config:
    topics: records
    hbase.zookeeper.quorum: zookeeper
    mapping.columns: "id :key, * d:*"
    key.converter: org.apache.kafka.connect.storage.StringConverter
    value.converter: io.hbaseconnect.sink.ExactJsonConverter
---
# The worker refuses this one until the sink has created its table. The operator keeps trying.
apiVersion: kafka.strimzi.io/v1
kind: KafkaConnector
metadata:
  name: hbase-source
  labels:
    strimzi.io/cluster: connect-hbase
spec:
  class: io.hbaseconnect.source.HBaseSourceConnector
  tasksMax: 2
  config:
    tables: records
    topic.name.format: hbase.${table}
    topic.creation.default.cleanup.policy: compact
    topic.creation.default.partitions: -1
    topic.creation.default.replication.factor: -1
    field.names: original
    hbase.zookeeper.quorum: zookeeper
    key.converter: io.hbaseconnect.sink.ExactJsonConverter
    value.converter: io.hbaseconnect.sink.ExactJsonConverter
