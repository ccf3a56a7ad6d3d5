package io.hyperslab.tests.support;

import java.io.IOException;
import java.util.List;

/** Runs the hyperslab command in a JVM of its own, with the options that its script gives. */
public final class Cli {
  private Cli() {}

  /** Prepares the command. */
  public static ProcessBuilder command(Object... arguments) {
    String options = "@" + Shared.project().resolve("cli/src/dist/lib/jvm.options");
    return Jvm.command(List.of(options), "io.hyperslab.cli.Main", arguments);
  }

  /** Runs the command to its end. */
  public static Tools.Result run(Object... arguments) throws IOException {
    return Tools.run(command(arguments));
  }
}
