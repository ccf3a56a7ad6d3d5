package io.hyperslab.tests.h5read;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs the Python scripts that lie beside these tests. */
public final class Scripts {
  private Scripts() {}

  /** Returns what the script printed. */
  static String run(String name, Object... arguments) throws IOException {
    try (var source = Scripts.class.getResourceAsStream(name)) {
      return Tools.python(new String(source.readAllBytes(), UTF_8), arguments);
    }
  }

  /** Writes one of the sets of generate.py under a folder, and returns its files. */
  public static List<Path> generate(Path folder, String set) throws IOException {
    run("generate.py", folder, set);
    try (var files = Files.list(folder.resolve(set))) {
      return files.sorted().toList();
    }
  }

  /** Returns, under each file's path, what the reference library of a view reads from it. */
  static JsonObject describe(String view, List<Path> files) throws IOException {
    return JsonParser.parseString(run("describe.py", view, files)).getAsJsonObject();
  }
}
