package io.hbaseconnect.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each config has a fault that is found before a cluster is asked. */
class CheckTest {
  private static final String SINK = "connector.class=HBaseSinkConnector\ntopics=users\n";
  private static final String FAULTY = SINK + "write.mode=wrong\ntransforms=t\n";

  @TempDir Path folder;

  @Test
  void variableWithoutAValueIsNoVerdictOnTheConfig() throws IOException {
    String config = SINK + "write.mode=${file:values:mode}";

    Run run = check(config);

    assertThat(run.code()).isEqualTo(1);
    assertThat(run.err()).contains("write.mode: A config provider's", "give --worker-config");
    assertThat(run.out()).contains("cannot be judged").doesNotContain("would refuse");
    assertThat(check(config, "--json").out()).contains("\"unresolved\":[\"write.mode\"]");
  }

  @ParameterizedTest
  @CsvSource({
    "transforms.t.kind=Filter, transforms.t.type: This setting is missing",
    "transforms.t.type=MaskField$Value, transforms.t.*: Missing required configuration \"fields\"",
    "transforms.t.type=Filter;transforms.t.predicate=p, predicates.p.type: This setting is missing",
    "key.converter=Json;key.converter.schemas.enable=2, key.converter.*: Invalid value 2"
  })
  void faultOfATransformOrConverterIsAnError(String settings, String words) throws IOException {
    assertThat(check(FAULTY + settings.replace(';', '\n')).out()).contains("error: " + words);
  }

  @Test
  void missingPluginIsAnErrorOnlyWhereTheWorkersFoldersAre() throws IOException {
    String config = FAULTY + "transforms.t.type=com.example.Mask";
    Path plugins = folder.resolve("plugins");
    String worker =
        Files.writeString(folder.resolve("worker"), "plugin.path=" + plugins).toString();

    Run elsewhere = check(config, "--worker-config", worker);
    Files.createDirectory(plugins);

    assertThat(elsewhere.out()).doesNotContain("transforms.t");
    assertThat(elsewhere.err()).contains("The transforms are not checked");
    assertThat(check(config, "--worker-config", worker).out())
        .contains("error: transforms.t.type: Cannot load com.example.Mask");
  }

  private Run check(String config, String... options) throws IOException {
    Path file = Files.writeString(folder.resolve("config"), config);
    return Run.of(
        "", ObjectArrays.concat(new String[] {"check", file.toString()}, options, String.class));
  }
}
