package io.hyperslab.aeron;

import io.hyperslab.aeron.launch.Command;
import io.hyperslab.aeron.launch.Launch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a program as a job of JVM processes on this machine. Immutable; any thread may call.
 *
 * <pre>{@code Launcher.ranks(4).jvmOptions(List.of("-Xmx1g")).run("Main.java", List.of());}</pre>
 *
 * <p>The calling JVM embeds Aeron's media driver, and needs the option {@code --add-exports
 * java.base/jdk.internal.misc=ALL-UNNAMED}. The ranks get the options that they need.
 */
public final class Launcher {
  private static final int MOST_RANKS = 1024;

  private final int ranks;
  private final String classPath;
  private final List<String> jvmOptions;
  private final Command.Mode mode;
  private final @Nullable Path trace;

  private Launcher(
      int ranks,
      String classPath,
      List<String> jvmOptions,
      Command.Mode mode,
      @Nullable Path trace) {
    this.ranks = ranks;
    this.classPath = classPath;
    this.jvmOptions = jvmOptions;
    this.mode = mode;
    this.trace = trace;
  }

  /** A launcher of from 1 to 1,024 ranks. */
  public static Launcher ranks(int ranks) {
    if (ranks < 1 || ranks > MOST_RANKS) {
      throw new IllegalArgumentException(
          "a job on one machine has from 1 to " + MOST_RANKS + " ranks, not " + ranks);
    }
    return new Launcher(ranks, "", List.of(), Command.Mode.IPC, null);
  }

  /** Where the ranks look for classes before they look on the caller's class path. */
  public Launcher withClassPath(String path) {
    return new Launcher(ranks, path, jvmOptions, mode, trace);
  }

  /** Options for each rank's JVM. The caller's {@code hyperslab.*} properties are passed too. */
  public Launcher withJvmOptions(List<String> options) {
    return new Launcher(ranks, classPath, List.copyOf(options), mode, trace);
  }

  /**
   * Whether each rank is a host of its own, reached by UDP on loopback.
   *
   * @throws IllegalStateException if the ranks are {@link #withThreads}
   */
  public Launcher withUdp(boolean enabled) {
    return with(Command.Mode.UDP, enabled);
  }

  /**
   * Whether the ranks are threads of one new JVM. Each runs the main method and finds its rank with
   * {@code Job.join()}; they share static fields, and {@code System.exit} ends them all.
   *
   * @throws IllegalStateException if the ranks are to use {@link #withUdp}
   */
  public Launcher withThreads(boolean enabled) {
    return with(Command.Mode.THREADS, enabled);
  }

  private Launcher with(Command.Mode choice, boolean enabled) {
    if (mode != Command.Mode.IPC && mode != choice) {
      if (enabled) {
        throw new IllegalStateException("ranks that are threads cannot use UDP");
      }
      return this;
    }
    return new Launcher(ranks, classPath, jvmOptions, enabled ? choice : Command.Mode.IPC, trace);
  }

  /** Records every rank's calls in this folder, in place of any earlier {@link Trace} there. */
  public Launcher withTrace(Path folder) {
    return new Launcher(ranks, classPath, jvmOptions, mode, folder);
  }

  /**
   * Runs the job, and returns when every rank has exited with 0. The ranks write to this process's
   * standard output and error, and rank 0 reads its input. Interrupting the caller kills them.
   *
   * @param mainClassOrSourceFile a class name, or a path that ends in {@code .java}
   * @throws io.hyperslab.JobFailedException with the first cause, once no rank or shared memory is
   *     left
   */
  public void run(String mainClassOrSourceFile, List<String> args) throws IOException {
    Launch.run(
        new Command(
            ranks, classPath, jvmOptions, mode, trace, mainClassOrSourceFile, List.copyOf(args)));
  }
}
