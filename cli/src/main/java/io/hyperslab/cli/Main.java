package io.hyperslab.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hyperslab.internal.ranks.vote.Causes;
import io.hyperslab.internal.text.NearestNames;
import io.hyperslab.internal.text.Terminal;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The hyperslab command. It exits 0 when done, 1 on a failure and 2 on wrong usage. */
@Command(
    name = "hyperslab",
    description = "Parallel netCDF and HDF5 I/O for the JVM.",
    versionProvider = Main.Version.class,
    subcommands = {
      BenchCommand.class,
      CopyCommand.class,
      DiffCommand.class,
      DigestCommand.class,
      DumpCommand.class,
      LsCommand.class,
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
    System.exit(execute(args));
  }

  /** Runs the command, and returns its exit status. */
  static int execute(String... args) {
    var command =
        parserFor(Main.class, List.of(args))
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setParameterExceptionHandler((misuse, _) -> wrongUsage(misuse))
            .setExecutionExceptionHandler((failure, _, _) -> fail(failure));
    CommandLine run = command.getSubcommands().get("run");
    if (run != null) {
      run.setStopAtPositional(true);
    }
    try {
      return command.execute(args);
    } catch (OutOfMemoryError e) {
      return fail(e);
    }
  }

  /**
   * Returns a parser of only the subcommand that the words name, or else of the whole group.
   * Reading the options of all the others would be much of the command's start.
   */
  private static CommandLine parserFor(Class<?> command, List<String> words) {
    Command declared = command.getAnnotation(Command.class);
    for (Class<?> subcommand : declared.subcommands()) {
      if (words.indexOf(subcommand.getAnnotation(Command.class).name()) == 0
          && !words.contains("--help")) {
        return new CommandLine(CommandSpec.create().name(declared.name()))
            .addSubcommand(parserFor(subcommand, words.subList(1, words.size())));
      }
    }
    return new CommandLine(command);
  }

  /**
   * Returns standard output as UTF-8 that reports a failed write, as {@code System.out} does not.
   */
  static Writer standardOutput() {
    return new BufferedWriter(
        new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8)) {
      @Override
      public void close() throws IOException {
        flush(); // Training runs many commands in one JVM.
      }
    };
  }

  static int fail(Throwable failure) {
    String message = Causes.describe(failure);
    // The reader of our output, such as head, has seen enough. Other tools say nothing either.
    if (!message.equals("Broken pipe")) {
      System.err.println("hyperslab: " + message);
    }
    if (Boolean.getBoolean("hyperslab.stack.traces")) {
      failure.printStackTrace(System.err);
    }
    return FAILED;
  }

  private static int wrongUsage(ParameterException misuse) {
    String name = misuse.getCommandLine().getCommandSpec().qualifiedName();
    String hint =
        misuse instanceof UnmatchedArgumentException wrong && !wrong.getUnmatched().isEmpty()
            ? NearestNames.hint(
                wrong.getUnmatched().getFirst(), misuse.getCommandLine().getSubcommands().keySet())
            : "";
    System.err.println(
        "hyperslab: "
            + Terminal.safe(Inputs.withoutSecrets(String.valueOf(misuse.getMessage())) + hint)
            + " (see '"
            + name
            + " --help')");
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
