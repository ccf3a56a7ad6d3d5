package io.hyperslab.compare;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A program that prints figures: as our JSON report, or as a peer's "CASE VALUE UNIT [FIRST]"
 * lines.
 *
 * @param name what tables call it
 * @param environment variables to set for it
 * @param command its words
 */
record Contender(String name, Map<String, String> environment, List<String> command) {
  private static final Pattern LINE = Pattern.compile("(?m)^(\\S+) ([0-9.]+) (\\S+)( [0-9.]+)?$");

  /** The case that every run has: the time from its start to its exit. */
  static final String WHOLE = "whole command";

  /** One case's median in one run, and its first repetition, which is NaN if it was not printed. */
  record Figure(double median, double first, String unit) {}

  Contender with(String variable, String value) {
    return new Contender(name, Map.of(variable, value), command);
  }

  /** Runs the program in a folder, and returns its figures by case. */
  Map<String, Figure> run(Path folder) throws IOException, InterruptedException {
    var builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().putAll(environment);
    long beginNanos = System.nanoTime();
    Process process = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(String.join(" ", command) + " exited with " + process.exitValue());
    }
    double seconds = (System.nanoTime() - beginNanos) / 1e9;
    Map<String, Figure> figures = parse(output);
    figures.put(WHOLE, new Figure(seconds, Double.NaN, "s"));
    return figures;
  }

  static Map<String, Figure> parse(String output) {
    var figures = new LinkedHashMap<String, Figure>();
    if (output.startsWith("{")) {
      for (JsonElement each :
          JsonParser.parseString(output).getAsJsonObject().getAsJsonArray("cases")) {
        JsonObject row = each.getAsJsonObject();
        figures.put(
            row.get("case").getAsString(),
            new Figure(
                row.get("median").getAsDouble(),
                row.get("first").getAsDouble(),
                row.get("unit").getAsString()));
      }
    }
    for (Matcher line = LINE.matcher(output); line.find(); ) {
      double first = line.group(4) == null ? Double.NaN : Double.parseDouble(line.group(4));
      figures.put(
          line.group(1), new Figure(Double.parseDouble(line.group(2)), first, line.group(3)));
    }
    return figures;
  }
}
