package io.hyperslab.tests.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A seeded Jazzer run of a target, guided by the coverage of one package tree. */
public record Fuzzing(Class<?> target, String packageName, int heapMib, int inputBytes) {
  /** Jazzer indexes every class that it can see, and all of them would not fit a small heap. */
  private static final String MODULES =
      "java.instrument,java.management,java.naming,java.scripting,java.sql,jdk.attach,jdk.unsupported";

  private static final String UNUSED_LIBRARIES =
      ".*/(aeron|agrona|assertj|byte-buddy|chronicle|commons|jhdf|jmh|jna|jqwik|junit)[^/]*\\.jar";

  /** Requires that all the runs pass, beside the folder of seeds, and returns Jazzer's log. */
  public String run(Path seeds, long runs) throws IOException {
    ProcessBuilder jazzer =
        Tools.command(
            Jvm.JAVA,
            "-cp",
            Stream.of(Jvm.classPath().split(File.pathSeparator))
                .filter(entry -> !entry.matches(UNUSED_LIBRARIES))
                .collect(Collectors.joining(File.pathSeparator)),
            List.of(
                "-Xmx" + heapMib + "m",
                "-XX:+UseSerialGC",
                "-XX:+EnableDynamicAgentLoading",
                "--limit-modules=" + MODULES),
            "com.code_intelligence.jazzer.Jazzer",
            "--target_class=" + target.getName(),
            "--instrumentation_includes=" + packageName + ".**",
            "--custom_hook_includes=" + packageName + ".**",
            // The peak that libFuzzer would check is inherited from the JVM that starts it.
            "-rss_limit_mb=0",
            List.of("-seed=1", "-runs=" + runs, "-max_len=" + inputBytes, "-timeout=60", seeds));
    Tools.Result result = Tools.run(jazzer.directory(seeds.getParent().toFile()));
    result.ok();
    assertThat(result.err()).contains("Done " + runs + " runs");
    return result.err();
  }
}
