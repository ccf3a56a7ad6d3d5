package io.hyperslab.tests.file;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.tests.support.Jvm;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A full disk or a truncated file is an exception on every rank, whatever the JVM's flags. */
class MishapTest {
  /** Two storages, three block sizes, two ranks. */
  private static final int CASES = 12;

  private static List<String> options(String jvm) {
    return switch (jvm) {
      case "flags" -> Jvm.flags();
      case "portable" -> List.of("-Dhyperslab.portable=true");
      default -> List.of();
    };
  }

  @Tag("reference")
  @ParameterizedTest
  @ValueSource(strings = {"flags", "plain", "portable"})
  void fullDiskIsReportedAndLosesNothing(String jvm, @TempDir Path folder) throws IOException {
    List<String> java = Jvm.command(options(jvm), Victim.class, "full", folder).command();
    String script = "mount -t tmpfs -o size=24m small \"$0\" && exec \"$@\"";
    String out = Tools.run("unshare", "-rm", "sh", "-c", script, folder, java).ok();
    assertThat(out.lines()).allMatch(line -> line.contains("No space left on device"));
    assertThat(out.lines().filter(line -> line.startsWith("write: "))).hasSize(CASES);
    assertThat(out.lines().filter(line -> line.startsWith("preallocate: "))).hasSize(CASES);
  }

  @ParameterizedTest
  @ValueSource(strings = {"flags", "plain"})
  void truncationUnderHotCallsIsReported(String jvm, @TempDir Path folder) throws IOException {
    String out = Jvm.run(options(jvm), Victim.class, "cut", folder).ok();
    assertThat(out.lines().filter(line -> line.startsWith("write: ")))
        .hasSize(CASES)
        .allMatch(line -> line.contains("was truncated"));
    assertThat(out.lines().filter(line -> line.startsWith("read: ")))
        .hasSize(CASES)
        .allMatch(line -> line.contains("cut short"));
  }
}
