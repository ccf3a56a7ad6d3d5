package io.hyperslab.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hyperslab.internal.ranks.vote.Causes;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The hyperslab command. It exits 0 when done, 1 on a failure and 2 on wrong usage. */
@Command(
    name = "hyperslab",
    description = "Parallel netCDF and HDF5 I/O for the JVM.",
    versionProvider = Main.Version.class,
    subcommands = {
      BenchCommand.class,
      CopyCommand.class,
      DigestCommand.class,
      DumpCommand.class,
      RunCommand.class,
      TraceCommand.class
    })
public final class Main {
  static final int FAILED = 1;
  private static final int WRONG_USAGE = 2;

  @Option(names = "--help", usageHelp = true, scope = ScopeType.INHERIT, description = "Show help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;

  private Main() {}

  /** Runs the command and exits. */
  public static void main(String[] args) {
    var command =
        new CommandLine(new Main())
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setParameterExceptionHandler((misuse, _) -> wrongUsage(misuse))
            .setExecutionExceptionHandler((failure, _, _) -> fail(failure));
    CommandLine run = command.getSubcommands().get("run");
    if (run != null) {
      run.setStopAtPositional(true);
    }
    int status;
    try {
      status = command.execute(args);
    } catch (OutOfMemoryError e) {
      status = fail(e);
    }
    System.exit(status);
  }

  /**
   * Returns standard output as UTF-8 that reports a failed write, as {@code System.out} does not.
   */
  static Writer standardOutput() {
    return new BufferedWriter(
        new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8));
  }

  static int fail(Throwable failure) {
    System.err.println("hyperslab: " + Causes.describe(failure));
    if (Boolean.getBoolean("hyperslab.stack.traces")) {
      failure.printStackTrace(System.err);
    }
    return FAILED;
  }

  private static int wrongUsage(ParameterException misuse) {
    String name = misuse.getCommandLine().getCommandSpec().qualifiedName();
    System.err.println("hyperslab: " + misuse.getMessage() + " (see '" + name + " --help')");
    return WRONG_USAGE;
  }

  /** Reads the version from the jar's manifest. */
  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"hyperslab " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
