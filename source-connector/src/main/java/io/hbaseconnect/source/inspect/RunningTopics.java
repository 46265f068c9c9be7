package io.hbaseconnect.source.inspect;

import com.google.common.collect.SetMultimap;
import com.google.common.collect.TreeMultimap;
import io.hbaseconnect.common.connection.HBaseClient;
import io.hbaseconnect.source.read.ClusterClock;
import io.hbaseconnect.source.state.StateRows;
import io.hbaseconnect.source.state.TaskReport;
import io.hbaseconnect.source.store.StateTable;
import org.apache.hadoop.hbase.TableName;

/** The topics that a cluster's running sources send to, as far as one state table shows them. */
public final class RunningTopics {
  private RunningTopics() {}

  /** For each topic, the tables whose rows it gets. */
  public static SetMultimap<String, TableName> read(HBaseClient client, TableName stateTable) {
    SetMultimap<String, TableName> tables = TreeMultimap.create();
    StateTable state = new StateTable(client, stateTable);
    if (state.exists()) {
      long now = ClusterClock.of(client).millis();
      for (StateRows.Found found : StateRows.findAll(state)) {
        if (found.isMessages()) {
          TaskReport.readFresh(state, found.rows(), now).stream()
              .flatMap(report -> report.topic().stream())
              .forEach(topic -> tables.put(topic, TableName.valueOf(found.rows().table())));
        }
      }
    }
    return tables;
  }
}
