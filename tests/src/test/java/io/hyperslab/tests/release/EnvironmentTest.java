package io.hyperslab.tests.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.aeron.Launcher;
import io.hyperslab.comm.Ranks;
import io.hyperslab.comm.SimulatedHosts;
import io.hyperslab.tests.support.Jvm;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What the libraries need from their surroundings, and what they leave behind in them. */
class EnvironmentTest {
  private static final List<String> LINUX_ONLY =
      List.of("fallocate(", "process_vm_readv(", "MADV_HUGEPAGE", "/dev/shm");

  @TempDir Path folder;

  /** Runs the mixed work on threads. */
  static final class Threads {
    public static void main(String[] args) throws IOException {
      Ranks.threads(3).run(world -> MixedWork.run(world, Path.of(args[0])));
    }
  }

  @Test
  void threadsNeedNoFlagAndPrintNoWarning() throws IOException {
    assertThat(Jvm.run(List.of(), Threads.class, folder)).isEqualTo(new Tools.Result(0, "", ""));
  }

  @Test
  void filesNeedNoRoomForUnreadMessages() throws IOException {
    new SimulatedHosts(5, rank -> rank / 2).unbuffered().run(world -> MixedWork.run(world, folder));
  }

  @Test
  @Tag("reference")
  void portableModeUsesNothingOfLinux() throws IOException {
    assertThat(linuxOnlyCalls(false)).isEqualTo(LINUX_ONLY);
    assertThat(linuxOnlyCalls(true)).isEmpty();
  }

  private List<String> linuxOnlyCalls(boolean portable) throws IOException {
    Path log = folder.resolve("calls");
    var options = new ArrayList<>(Jvm.flags());
    options.add("-Dhyperslab.portable=" + portable);
    List<String> job = Jvm.command(options, Processes.class, folder).command();
    String calls = "trace=fallocate,process_vm_readv,process_vm_writev,madvise,openat,mkdir";
    Tools.run("strace", "-f", "--seccomp-bpf", "-e", calls, "-o", log, job).ok();
    return LINUX_ONLY.stream().filter(Files.readString(log)::contains).toList();
  }

  /** Runs the mixed work on processes. */
  static final class Processes {
    public static void main(String[] args) throws IOException {
      Launcher.ranks(2).run(MixedWork.class.getName(), List.of(args));
    }
  }

  @Test
  @Tag("heavy")
  @Timeout(value = 20, unit = TimeUnit.MINUTES)
  void soakLeavesNothingBehind(@TempDir Path shared) throws IOException, InterruptedException {
    var options = new ArrayList<>(Jvm.flags());
    options.addAll(Holdings.OPTIONS);
    options.add("-Dhyperslab.shm.dir=" + shared);
    int seconds = Integer.getInteger("hyperslab.soak.seconds", 5);
    Path log = folder.resolve("log");
    Process soak =
        Jvm.command(options, Soak.class, folder, shared, seconds)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      int status = soak.waitFor();
      assertThat(status).as(Files.readString(log)).isZero();
      assertThat(shared).isEmptyDirectory();
      IO.print(Files.readString(log));
    } finally {
      soak.destroyForcibly();
    }
  }

  @Test
  @Tag("heavy")
  void soakSeesEveryKindOfLeak(@TempDir Path shared) throws IOException {
    assertThat(Jvm.run(Holdings.OPTIONS, Leaks.class, folder, shared).ok().lines())
        .containsExactly(
            "[]",
            "[descriptors]",
            "[mappings]",
            "[threads]",
            "[threads]",
            "[shared files]",
            "[heap]",
            "[off-heap memory]");
  }
}
