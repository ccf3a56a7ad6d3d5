package io.hyperslab.aeron.launch;

import io.hyperslab.aeron.host.HostDirectory;
import io.hyperslab.aeron.host.Setting;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to start.
 *
 * @param classPath searched before the launcher's own
 * @param program a main class, or a source file
 */
public record Command(
    int ranks,
    String classPath,
    List<String> jvmOptions,
    Mode mode,
    @Nullable Path trace,
    String program,
    List<String> args) {

  /** What the ranks are, and how they talk. */
  public enum Mode {
    /** Processes that share the launcher's driver. */
    IPC,
    /** Processes that each embed a driver. */
    UDP,
    /** Threads of one process. */
    THREADS
  }

  /** The number of JVMs to start. */
  int processes() {
    return mode == Mode.THREADS ? 1 : ranks;
  }

  /** Names a process in a message. */
  String describe(int process) {
    return mode == Mode.THREADS ? "the JVM of the ranks" : "rank " + process;
  }

  /** Wherever this JVM found Hyperslab. */
  static String launchersClassPath() {
    return RankJvm.join(
        System.getProperty("java.class.path", ""), System.getProperty("jdk.module.path", ""));
  }

  /** The command line of one rank. Settings travel as properties, which no child inherits. */
  List<String> line(int rank, HostDirectory directory, RankJvm jvm, String mainClasses) {
    List<String> line = new ArrayList<>();
    line.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    line.addAll(jvm.options());
    for (String name : System.getProperties().stringPropertyNames()) {
      if (name.startsWith("hyperslab.")) {
        line.add("-D" + name + "=" + System.getProperty(name));
      }
    }
    line.addAll(jvmOptions);
    set(line, Setting.RANK, rank);
    set(line, Setting.SIZE, processes());
    set(line, Setting.LAUNCHER, directory.path());
    set(line, Setting.JOB_DIR, mode == Mode.UDP ? directory.path() : "");
    if (mode == Mode.UDP) {
      set(line, Setting.HOST, rank);
      set(line, Setting.INTERFACE, "");
      set(line, Setting.SHM_DIR, directory.path());
    }
    if (trace != null) {
      set(line, Setting.TRACE, trace.toAbsolutePath());
    }
    line.addAll(List.of("-cp", jvm.classPath(), RankProcess.class.getName(), mainClasses));
    line.add(Integer.toString(mode == Mode.THREADS ? ranks : 0));
    line.addAll(args);
    return line;
  }

  private static void set(List<String> line, Setting setting, Object value) {
    line.add("-D" + setting.property() + "=" + value);
  }
}
