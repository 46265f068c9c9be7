package io.hbaseconnect.e2e.upgrade;

import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import io.hbaseconnect.sandbox.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** An earlier release, as its commit builds it. */
enum Release {
  V0_1_0("0128b59d88cf77d6a1230286bccb7cdd24c307f7", "0.1.0"),
  V0_2_0("d5a19b2f4265dc0b7138d6c7b82aaf07da4a8531", "0.1.0");

  private final String commit;
  private final String archiveVersion;

  Release(String commit, String archiveVersion) {
    this.commit = commit;
    this.archiveVersion = archiveVersion;
  }

  /** The version in the archive's name and jars, which need not be the release's. */
  String archiveVersion() {
    return archiveVersion;
  }

  /** The folder for {@code plugin.path}. It exists only once a build has succeeded. */
  Path plugins() {
    return Project.current().root().resolve("e2e/target/releases").resolve(commit);
  }

  /** Needs a clone with the whole history, and git, tar and mvn on the {@code PATH}. */
  void buildIfMissing() throws IOException, InterruptedException {
    if (Files.exists(plugins())) {
      return;
    }
    Path sources = Files.createTempDirectory(Files.createDirectories(plugins().getParent()), "src");
    try {
      String tar = sources.resolve("sources.tar").toString();
      run(Project.current().root(), "git", "archive", "--output", tar, commit);
      run(sources, "tar", "xf", tar);
      run(sources, "mvn", "-B", "-q", "-DskipTests", "package", "-pl", "distribution", "-am");

      Path unpacked = Files.createDirectory(sources.resolve("distribution/target/unpacked"));
      String jar = Path.of(System.getProperty("java.home"), "bin", "jar").toString();
      run(unpacked, jar, "xf", "../kafka-connect-hbase-" + archiveVersion + ".zip");
      Files.move(unpacked, plugins());
    } finally {
      MoreFiles.deleteRecursively(sources, ALLOW_INSECURE);
    }
  }

  private static void run(Path folder, String... command) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as("%s%n%s", String.join(" ", command), output).isZero();
  }
}
