package io.hyperslab.tests.copy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Lets the reference tools judge copies. */
final class Judges {
  private static final Pattern VERSIONS =
      Pattern.compile("(?m)^\t\t:(_NCProperties|_SuperblockVersion) = .*\n");

  private Judges() {}

  /** Requires that h5py sees no difference in a list of originals and copies, alternating. */
  static void requireExact(List<Path> pairs) throws IOException {
    try (var script = Judges.class.getResourceAsStream("exact.py")) {
      assertThat(Tools.python(new String(script.readAllBytes(), UTF_8), pairs).lines())
          .containsExactly(pairs.size() / 2 + " compared");
    }
  }

  /** Runs ncdump, and leaves the versions of libraries out of what it prints. */
  static Tools.Result ncdump(Path path, String options) throws IOException {
    Tools.Result result = Tools.run("ncdump", options, "-n", "file", path);
    return new Tools.Result(
        result.status(), VERSIONS.matcher(result.out()).replaceAll(""), result.err());
  }
}
