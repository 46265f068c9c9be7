# Alerts on the series of prometheus-jmx-exporter.yaml. Name this file under rule_files, and scrape each Connect
# cluster as one job. Set the limits on lag and age to the delays that you can accept.
groups:
  # These hold for every connector of the workers, not only for the HBase connectors.
  - name: kafka-connect
    rules:
      - alert: ConnectWorkerDown
        expr: up == 0 and on (job, instance) present_over_time(kafka_connect_connector[1d])
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The worker {{ $labels.instance }} does not answer.
          description: If no other worker runs its sources that have capture=log, HBase keeps its log files for their peers.
      - alert: ConnectorFailed
        expr: kafka_connect_failed_tasks > 0 or kafka_connect_connector{status="failed"}
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.connector }} or one of its tasks has failed."
          description: GET /connectors/NAME/status has the cause. Mend that, and restart what has failed.
      - alert: ConnectorHasNoTasks
        expr: >
          kafka_connect_connector{status="running"}
          unless on (job, connector) (kafka_connect_running_tasks > 0 or kafka_connect_failed_tasks > 0)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.connector }} runs, but has no task."
          description: It waits for its metastore. A source also waits for HBase, or for a table that matches.
      # A counter can be above 0 at its first scrape, where increase() sees no rise. Hence each second half.
      - alert: ConnectorSkipsRecords
        expr: >
          increase(kafka_connect_records_skipped_total[15m]) > 0
          or (kafka_connect_records_skipped_total > 0 unless kafka_connect_records_skipped_total offset 15m)
        labels: {severity: warning}
        annotations:
          summary: A converter or a transform of {{ $labels.connector }} fails on records, and Connect skips them.
          description: The dead letter topic has the cause, or the worker's log under errors.log.enable=true.

  - name: hbase-sink
    rules:
      - alert: HBaseSinkRetrying
        expr: hbase_connect_sink_retrying_ms > 180000
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.connector }} cannot write to {{ $labels.table }}."
          description: HBase or the table is away, although the task shows as running. The worker's log has the cause.
      - alert: HBaseSinkBadRecords
        expr: >
          increase(hbase_connect_sink_bad_records_total[15m]) > 0
          or (hbase_connect_sink_bad_records_total > 0 unless hbase_connect_sink_bad_records_total offset 15m)
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.connector }} refuses records for {{ $labels.table }}."
          description: The dead letter topic or the worker's log names each record, with a remedy.
      - alert: HBaseSinkFallsBehind
        expr: >
          max by (job, connector) (
            kafka_connect_consumer_lag_records > 10000 and delta(kafka_connect_consumer_lag_records[15m]) > 0
          ) and on (job, connector) hbase_connect_sink_applied_total
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.connector }} falls ever further behind its topic."
          description: If hbase_connect_sink_write_latency_ms is high, HBase is the limit. Otherwise add tasks.

  - name: hbase-source
    rules:
      - alert: HBaseSourceRetrying
        expr: hbase_connect_source_retrying_ms > 180000
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.connector }} cannot read {{ $labels.table }}."
          description: HBase, the table or the state table is away, although the task shows as running.
      - alert: HBaseSourceSkipsRows
        expr: >
          increase(hbase_connect_source_decode_errors_total[15m]) > 0
          or (hbase_connect_source_decode_errors_total > 0 unless hbase_connect_source_decode_errors_total offset 15m)
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.connector }} meets rows of {{ $labels.table }} that it cannot decode, or that are too large."
          description: Correct the mapping or the rows, or raise the limits for large rows.
      - alert: HBaseSourceOwesKeys
        expr: hbase_connect_source_owed_keys > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The topic of {{ $labels.connector }} lacks records of {{ $labels.table }}.
          description: A transform, a converter or the broker fails on them. errors.log.enable=true logs the cause.
      # Until a snapshot ends, the lag is the task's age.
      - alert: HBaseSourceBehind
        expr: hbase_connect_source_lag_ms > 300000 unless hbase_connect_source_snapshot_regions_remaining > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.connector }} is behind {{ $labels.table }}."
          description: Add tasks, unless HBase or Kafka is the limit.
      - alert: HBaseSourcePollsSlowly
        expr: hbase_connect_source_pass_ms > 60000
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The poll cycles of {{ $labels.connector }} on {{ $labels.table }} are slow.
          description: Add tasks, or set capture=log.
      - alert: HBaseSourceSweepOverdue
        expr: hbase_connect_source_sweep_age_ms > 86400000
        labels: {severity: warning}
        annotations:
          summary: The last whole sweep of {{ $labels.connector }} over {{ $labels.table }} is old.
          description: A change that polls cannot see waits this long. Add tasks, or raise reconcile.load.percent.
      - alert: HBaseSourceLogInactive
        expr: hbase_connect_source_log_active == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.connector }} gets no log from the region servers, and polls {{ $labels.table }}."
          description: hbase-connect status says why.
