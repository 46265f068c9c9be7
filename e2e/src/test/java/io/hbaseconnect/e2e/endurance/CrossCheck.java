package io.hbaseconnect.e2e.endurance;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.e2e.fixture.Config;
import io.hbaseconnect.e2e.fixture.Message;
import io.hbaseconnect.e2e.fixture.Source;
import io.hbaseconnect.e2e.fixture.Verifier;
import java.util.List;

/** Holds {@code verify} against the models: on pipelines that are right, and on spoiled ones. */
record CrossCheck(Verifier verifier, Pipelines pipelines) {
  /** The topics come first, as the sources follow what is planted in a table. */
  void run() throws Exception {
    for (Output output : pipelines.outputs()) {
      checkSource(output);
    }
    for (Lane lane : pipelines.lanes()) {
      checkSink(lane);
    }
  }

  private void checkSource(Output output) throws Exception {
    Lane lane = output.lane();
    Config<Source> source = pipelines.sourceOf(lane);
    List<String> keys = List.copyOf(lane.expectedRows().keySet());
    assertThat(verify(source, lane).counts()).containsExactly(0, keys.size(), 0, 0, 0);

    output
        .topic()
        .send(
            List.of(
                planted(Message.tombstone(keys.get(0)), lane),
                planted(Message.tombstone(keys.get(1)), lane),
                planted(Message.json(keys.get(2), "{a: 'planted'}"), lane),
                planted(Message.json("planted", "{a: 'planted'}"), lane)));

    assertThat(output.differences().counts()).containsExactly(2, 1, 1);
    assertThat(verify(source, lane).counts()).containsExactly(3, keys.size() - 3, 2, 1, 1);
  }

  /** A row with an append or an increment is not judged, so the victims are rows of their own. */
  private void checkSink(Lane lane) throws Exception {
    // Rows that no record names are extra, whoever has written them.
    int foreign = lane.foreignRows();
    Verifier.Result right = verify(lane.config(), lane);
    assertThat(differences(right)).as(right.out()).containsExactly(0, foreign, 0);
    assertThat(right.json().path("equal").asInt()).isPositive();
    assertThat(right.json().path("refused").asInt()).isPositive().isEqualTo(lane.badRecords());
    assertThat(right.json().path("unjudged").fieldNames()).toIterable().isSubsetOf("accumulated");

    List.of("lost", "changed-1", "changed-2").forEach(lane::sendPut);
    pipelines.operator().await("the victims", () -> lane.assertCommitted(lane.ends()));
    lane.table()
        .delete("lost")
        .put("{'changed-1': {'d:a': 'x'}, 'changed-2': {'d:a': 'x'}, planted: {'d:a': 'x'}}");

    assertThat(lane.differences().counts()).containsExactly(1, 1, 2);
    Verifier.Result spoiled = verify(lane.config(), lane);
    assertThat(differences(spoiled)).as(spoiled.out()).containsExactly(1, foreign + 1, 2);
  }

  private Verifier.Result verify(Config<?> config, Lane lane) throws Exception {
    return verifier.verify(config, "--table", lane.table().name());
  }

  private static List<Integer> differences(Verifier.Result result) {
    return result.counts().subList(2, 5);
  }

  private static Message planted(Message message, Lane lane) {
    return message.withHeader("hbase.table", lane.table().name());
  }
}
