package io.hyperslab.tests.support;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;

/** Starts JVMs on the tests' class path. */
public final class Jvm {
  /** The java command of the JVM that runs the tests. */
  public static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

  private Jvm() {}

  /** Returns the tests' class path. */
  public static String classPath() {
    return System.getProperty("java.class.path");
  }

  /** Returns the flags that Aeron, Chronicle and the fast paths need, as this JVM has them. */
  public static List<String> flags() {
    return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(flag -> flag.startsWith("--"))
        .toList();
  }

  /** Prepares a JVM with only these options; {@code main} is a class name or a source file. */
  public static ProcessBuilder command(List<String> options, Object main, Object... arguments) {
    Object name = main instanceof Class<?> type ? type.getName() : main;
    return Tools.command(JAVA, options, "-cp", classPath(), name, List.of(arguments));
  }

  /** Runs a JVM with only these options to its end. */
  public static Tools.Result run(List<String> options, Object main, Object... arguments)
      throws IOException {
    return Tools.run(command(options, main, arguments));
  }
}
