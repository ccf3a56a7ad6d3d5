package io.hyperslab.tests.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.tests.support.Shared;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The packaged command starts ranks from its cache, and that changes nothing else for them. */
@Tag("heavy")
class QuickStartTest {
  private static final String LINKED = "Using AOT-linked classes: true";
  private static final String PROGRAM =
      """
      import io.hyperslab.comm.*;
      import jdk.incubator.vector.*;

      void main() throws IOException {
        try (Job job = Job.join()) {
          int sum = IntVector.broadcast(IntVector.SPECIES_128, 5).reduceLanes(VectorOperators.ADD);
          boolean found = ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent();
          if (job.world().rank() == 0) {
            IO.println(sum + " " + found);
          }
        }
      }
      """;

  @TempDir static Path home;
  private static Path dist;
  @TempDir Path folder;

  @BeforeAll
  static void install() throws IOException {
    dist = Files.createDirectory(home.resolve("else where"));
    Path built = Shared.project().resolve("cli/target/dist");
    Tools.run("cp", "-R", built.resolve("bin"), built.resolve("lib"), dist).ok();
    Path source = Files.writeString(home.resolve("Lanes.java"), PROGRAM);
    compile(source, home.resolve("classes"));
    tool("jar", "cf", home + "/lanes.jar", "-C", home + "/classes", ".");
    assertThat(Tools.run(dist.resolve("bin/hyperslab"), "run", source))
        .isEqualTo(new Tools.Result(0, "20 true\n", "hyperslab: preparing a quick start, once\n"));
  }

  private static void compile(Path source, Path classes) {
    String vectors = "--add-modules=jdk.incubator.vector";
    tool("javac", "-proc:none", "-nowarn", vectors, "-d", classes.toString(), source.toString());
  }

  private static void tool(String name, String... arguments) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }

  /** Runs the command, which must succeed in silence, with ranks that log how they start. */
  private String run(Object command, Object... arguments) throws IOException {
    String log = "-J-Xlog:aot:file=" + folder.resolve("rank-%p.log");
    ProcessBuilder builder =
        Tools.command(dist.resolve("bin/hyperslab"), command, log, List.of(arguments));
    Tools.Result result = Tools.run(builder.directory(home.toFile()));
    assertThat(result.err()).isEmpty();
    return result.ok();
  }

  private long ranksFromTheCache() throws IOException {
    long count = 0;
    try (var logs = Files.newDirectoryStream(folder, "rank-*.log")) {
      for (Path log : logs) {
        count += Files.readString(log).contains(LINKED) ? 1 : 0;
      }
    }
    return count;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Lanes.java",
        "-cp classes Lanes",
        "-Xmx64m -J-ea -cp lanes.jar Lanes",
        "--transport udp -cp * Lanes"
      })
  void programsStartFromTheCacheAndHaveTheVectorApi(String words) throws IOException {
    assertThat(run("run", List.of(words.split(" ")))).isEqualTo("20 true\n");
    assertThat(ranksFromTheCache()).isEqualTo(2);
  }

  @Test
  void benchmarksStartAsProgramsDo() throws IOException {
    run(List.of("bench", "cdf5"), "-q", folder.resolve("a.nc"));
    assertThat(ranksFromTheCache()).isEqualTo(2);
  }

  @Test
  void kernelsHaveVectorsInEitherKindOfRank() throws IOException {
    List<Object> pack =
        List.of(dist.resolve("bin/hyperslab"), "bench", "pack", "--only", "stride", "--warm-up", 1);
    for (String kind : List.of("threads", "processes")) {
      Tools.Result result = Tools.run(pack, "--ranks", kind);
      assertThat(result.err()).isEmpty();
      assertThat(result.ok()).contains("-bit vectors");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-J-Xshare:off",
        "-J--add-modules=jdk.incubator.vector",
        "-J--add-opens=java.base/java.util=ALL-UNNAMED",
        "-XX:+UseZGC",
        "-Xmx40g"
      })
  void optionsThatRuleTheCacheOutStillWork(String option) throws IOException {
    assertThat(run("run", option, "-cp", "classes", "Lanes")).isEqualTo("20 true\n");
    assertThat(ranksFromTheCache()).isZero();
  }

  @Test
  void aProgramsOwnVersionOfALibraryComesFirst() throws IOException {
    String own =
        "package com.google.gson; public class Gson { void main() { IO.println(\"mine\"); } }";
    compile(Files.writeString(folder.resolve("Gson.java"), own), folder);
    assertThat(run("run", "-np", 1, "-cp", folder, "com.google.gson.Gson")).isEqualTo("mine\n");
  }

  @Test
  void aChangedInstallationDoesNotUseTheOldCache() throws IOException {
    Path options = dist.resolve("lib/jvm.options");
    String before = Files.readString(options);
    ProcessBuilder version = Tools.command(dist.resolve("bin/hyperslab"), "--version");
    version.environment().put("HYPERSLAB_OPTS", "-Xlog:aot");
    assertThat(Tools.run(version).ok()).contains(LINKED);
    try {
      Files.writeString(options, "# changed\n", StandardOpenOption.APPEND);
      assertThat(Tools.run(version).ok()).doesNotContain(LINKED);
    } finally {
      Files.writeString(options, before);
    }
  }
}
