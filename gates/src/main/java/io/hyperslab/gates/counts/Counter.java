package io.hyperslab.gates.counts;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.hyperslab.aeron.Trace;
import io.hyperslab.internal.ranks.message.Collective;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What a gate counts. Each runs a program in a new JVM, in an empty folder. */
enum Counter {
  /** The collective calls of a step on rank 0, from its trace. */
  COLLECTIVES("collectives a step"),
  /** The calls on files and mappings that a step makes on all ranks, from strace. */
  SYSTEM_CALLS("system calls a step"),
  /** The heap bytes of a step on all ranks, with no compiler that could remove any. */
  ALLOCATION("bytes allocated a step"),
  /** The classes that a JVM with no flags loads from the program's own on. */
  CLASSES("classes loaded"),
  /** Those of them that it has to generate, for lambdas and method handles. */
  GENERATED_CLASSES("classes generated");

  private static final String JAVA = System.getProperty("java.home") + "/bin/java";
  private static final List<String> STEP_FLAGS =
      List.of(
          "-XX:TieredStopAtLevel=1",
          "--enable-native-access=ALL-UNNAMED",
          "--add-exports=java.base/jdk.internal.ref=ALL-UNNAMED",
          "--add-exports=java.base/sun.nio.ch=ALL-UNNAMED",
          "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED",
          "--sun-misc-unsafe-memory-access=allow");

  final String unit;

  Counter(String unit) {
    this.unit = unit;
  }

  double count(Class<?> program, String argument, Path folder)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    if (this == SYSTEM_CALLS) {
      command.addAll(List.of("strace", "-f", "--seccomp-bpf", "-qq", "-o", "log"));
      command.addAll(List.of("-e", "trace=%file,%desc,%memory", "-e", "signal=none"));
    }
    command.add(JAVA);
    boolean plain = this == CLASSES || this == GENERATED_CLASSES;
    command.addAll(plain ? List.of("-Xlog:class+load:file=log:none") : STEP_FLAGS);
    if (this == COLLECTIVES) {
      command.add("-Dhyperslab.trace=trace");
    }
    command.addAll(List.of("-cp", absoluteClassPath(), program.getName(), argument));
    Path output = folder.resolve("output");
    var builder = new ProcessBuilder(command).directory(folder.toFile());
    if (builder.redirectErrorStream(true).redirectOutput(output.toFile()).start().waitFor() != 0) {
      throw new IOException(program.getName() + " failed: " + Files.readString(output));
    }
    return switch (this) {
      case COLLECTIVES -> collectives(folder.resolve("trace"));
      case SYSTEM_CALLS -> systemCalls(Files.readAllLines(folder.resolve("log")));
      case ALLOCATION -> Double.parseDouble(Files.readAllLines(output).getLast());
      case CLASSES, GENERATED_CLASSES ->
          (double)
              Files.readAllLines(folder.resolve("log")).stream()
                  .dropWhile(line -> !line.startsWith(program.getName() + " "))
                  .filter(line -> this == CLASSES || isGenerated(line))
                  .count();
    };
  }

  private static String absoluteClassPath() {
    return Arrays.stream(System.getProperty("java.class.path").split(":", -1))
        .map(entry -> Path.of(entry).toAbsolutePath().toString())
        .collect(Collectors.joining(":"));
  }

  private static boolean isGenerated(String line) {
    return !line.matches(".* source: (shared objects file|file:|jrt:).*");
  }

  private static double collectives(Path trace) throws IOException {
    Set<String> kinds =
        Arrays.stream(Collective.values()).map(Collective::call).collect(Collectors.toSet());
    var json = new StringWriter();
    Trace.read(trace).timeline(json);
    int marks = 0;
    int calls = 0;
    for (JsonElement each :
        JsonParser.parseString(json.toString()).getAsJsonObject().getAsJsonArray("traceEvents")) {
      JsonObject event = each.getAsJsonObject();
      String name = event.get("name").getAsString();
      if (event.get("pid").getAsInt() == 1) {
        marks += name.equals("sendReceive") ? 1 : 0;
        calls += marks == 1 && kinds.contains(name) ? 1 : 0;
      }
    }
    return perStep(calls, marks, 2);
  }

  /** Leaves out what the C library's allocator does, which varies from run to run. */
  private static double systemCalls(List<String> lines) throws IOException {
    Map<String, Integer> marksOfThread = new HashMap<>();
    int calls = 0;
    for (String line : lines) {
      String thread = line.substring(0, line.indexOf(' '));
      if (line.contains(SmallSteps.MARK)) {
        marksOfThread.merge(thread, 1, Integer::sum);
      } else if (marksOfThread.getOrDefault(thread, 0) == 1
          && !line.matches(".*( resumed>|MAP_ANONYMOUS|MADV_DONTNEED| mprotect\\(| brk\\().*")) {
        calls++;
      }
    }
    return perStep(calls, marksOfThread.values().stream().mapToInt(marks -> marks).sum(), 4);
  }

  private static double perStep(int calls, int marks, int expectedMarks) throws IOException {
    if (marks != expectedMarks) {
      throw new IOException("found " + marks + " marks around the steps, not " + expectedMarks);
    }
    return (double) calls / SmallSteps.STEPS;
  }
}
