package io.hbaseconnect.cli.status;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import io.hbaseconnect.cli.command.Outcome;
import io.hbaseconnect.cli.command.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** The states of a connector and its tasks, as a worker's REST API gives them. */
final class TaskStates {
  private static final Pattern THROWN =
      Pattern.compile(
          "(?m)^(?:Caused by: )?([\\w.$]+(?:Exception|Error)|io\\.hbaseconnect\\.[\\w.$]+): (.+)$");

  private TaskStates() {}

  static List<StatusLine> of(JsonNode status) {
    List<StatusLine> lines = new ArrayList<>();
    JsonNode connector = status.path("connector");
    String name = status.path("name").asText();
    int tasks = status.path("tasks").size();
    long failed =
        status.path("tasks").valueStream().filter(task -> state(task).equals("failed")).count();
    lines.add(
        line(
            name,
            connector,
            ", with "
                + Words.count(tasks, "task")
                + (failed == 0 ? "" : ", of which " + failed + " failed"),
            ImmutableMap.of("connector", name, "tasks", tasks)));
    for (JsonNode task : status.path("tasks")) {
      if (!state(task).equals(state(connector)) || task.has("trace")) {
        lines.add(
            line(
                "Task " + task.path("id").asInt(),
                task,
                "",
                ImmutableMap.of("task", task.path("id").asInt())));
      }
    }
    return lines;
  }

  private static StatusLine line(
      String subject, JsonNode part, String addition, Map<String, Object> own) {
    String state = state(part);
    Map<String, Object> facts = new LinkedHashMap<>(own);
    facts.put("state", state);
    String text = subject + " is " + state + addition + ".";
    if (state.equals("failed")) {
      String cause = cause(part.path("trace").asText(""));
      facts.put("failure", cause);
      text =
          subject
              + " has failed on "
              + part.path("worker_id").asText()
              + ": "
              + Words.line(cause, 1000);
    }
    return new StatusLine(
        text, facts, state.equals("running") ? Outcome.SUCCESS : Outcome.PIPELINE_WRONG);
  }

  private static String state(JsonNode part) {
    return part.path("state").asText().toLowerCase(Locale.ROOT);
  }

  /**
   * The messages in a stack trace, less Connect's wrappers and those that an earlier one repeats.
   */
  private static String cause(String trace) {
    List<String> messages = new ArrayList<>();
    THROWN
        .matcher(trace)
        .results()
        .map(thrown -> thrown.group(2).strip())
        .filter(
            message ->
                !message.startsWith("Exiting Worker") && !message.startsWith("Tolerance exceeded"))
        .forEach(
            message -> {
              if (messages.stream().noneMatch(earlier -> earlier.contains(message))) {
                messages.add(message);
              }
            });
    return messages.isEmpty()
        ? trace.lines().findFirst().orElse("no cause is given")
        : String.join(" Cause: ", messages);
  }
}
