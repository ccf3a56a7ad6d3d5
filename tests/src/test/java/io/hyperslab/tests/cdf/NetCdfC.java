package io.hyperslab.tests.cdf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.tests.support.Tools;
import io.hyperslab.tools.Cdl;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;

/** Lets netCDF-C judge files, through the Python scripts beside this class. */
final class NetCdfC {
  private NetCdfC() {}

  static String run(String script, Object... arguments) throws IOException {
    try (InputStream source = NetCdfC.class.getResourceAsStream(script)) {
      return Tools.python(new String(source.readAllBytes(), UTF_8), arguments).strip();
    }
  }

  /** Requires each copy in a list of originals and copies, alternating, to be identical. */
  static void requireSame(List<Path> pairs) throws IOException {
    assertThat(run("same.py", "plain", pairs)).startsWith(pairs.size() / 2 + " same");
  }

  static String ourDump(Path path) throws IOException {
    var text = new StringBuilder();
    try (ArrayFile file = ArrayFile.open(path)) {
      Cdl.print(file, text);
    }
    return text.toString();
  }
}
