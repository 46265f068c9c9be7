# Rules for Prometheus's JMX exporter. Start each worker with
#   KAFKA_OPTS=-javaagent:jmx_prometheus_javaagent.jar=9404:prometheus-jmx-exporter.yaml
# The metric lag-ms of a source becomes hbase_connect_source_lag_ms{connector, task, table}.
lowercaseOutputName: true
includeObjectNames:
  - "io.hbaseconnect:*"
  - "kafka.connect:type=connect-worker-metrics,*"
  - "kafka.connect:type=connector-metrics,*"
  - "kafka.connect:type=task-error-metrics,*"
  - "kafka.consumer:type=consumer-fetch-manager-metrics,partition=*,*"
rules:
  # A name such as sales:orders stands in quotes in its bean's name.
  - pattern: 'io.hbaseconnect<type=(\w+), connector="?(.+?)"?, task=(\d+), table="?(.+?)"?><>(applied|bulk-loaded|log-edits|folded|bad-records|no-op|guard-skipped|check-failed|rows|tombstones|decode-errors|sweep-repairs):'
    name: hbase_connect_$1_$5_total
    type: COUNTER
    labels: &labels
      connector: $2
      task: $3
      table: $4
  - pattern: 'io.hbaseconnect<type=(\w+), connector="?(.+?)"?, task=(\d+), table="?(.+?)"?><>([a-z-]+):'
    name: hbase_connect_$1_$5
    type: GAUGE
    labels: *labels
  - pattern: 'kafka.connect<type=connect-worker-metrics, connector="?(.+?)"?><>connector-(failed|running)-task-count:'
    name: kafka_connect_$2_tasks
    type: GAUGE
    labels:
      connector: $1
  - pattern: 'kafka.connect<type=connector-metrics, connector="?(.+?)"?><>status: (\w+)'
    name: kafka_connect_connector
    type: GAUGE
    value: 1
    labels:
      connector: $1
      status: $2
  # Connect's own counts, which include the records that never get past a converter or a transform.
  - pattern: 'kafka.connect<type=task-error-metrics, connector="?(.+?)"?, task=(\d+)><>(?:total-)?(record-failures|record-errors|records-skipped|retries|deadletterqueue-produce-\w+):'
    name: kafka_connect_$3_total
    type: COUNTER
    labels:
      connector: $1
      task: $2
  # Some clients publish a topic twice, once with underscores for its dots. So take the maximum of this, not the sum.
  - pattern: 'kafka.consumer<type=consumer-fetch-manager-metrics, client-id="?connector-consumer-(.+)-(\d+)"?, topic=(.+), partition=(\d+)><>records-lag:'
    name: kafka_connect_consumer_lag_records
    type: GAUGE
    labels:
      connector: $1
      task: $2
      topic: $3
      partition: $4
