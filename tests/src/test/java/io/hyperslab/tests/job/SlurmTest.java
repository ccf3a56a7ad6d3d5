package io.hyperslab.tests.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.comm.Job;
import io.hyperslab.tests.support.Jvm;
import io.hyperslab.tests.support.Shared;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs under a real Slurm of one node, which lives in namespaces of its own. */
@Tag("reference")
class SlurmTest {
  @TempDir Path state;
  @TempDir Path folder;

  @Test
  void aCheckpointIsSavedOnScancel() throws IOException {
    runBesideSlurm(
        """
        for hearing in ASKING HOOK; do
          mkdir $hearing
          job=$(sbatch --parsable -n 2 --wrap "srun java @options %s $hearing $hearing")
          until [[ -e $hearing/ready-0 && -e $hearing/ready-1 ]]; do sleep 0.1; done
          scancel --signal=TERM "$job"
          while [[ -n $(squeue --noheader) ]]; do sleep 0.1; done
        done
        """
            .formatted(Saver.class.getName()));
    StopTest.assertSaved(folder.resolve("ASKING"));
    StopTest.assertSaved(folder.resolve("HOOK"));
    assertThat(folder).isDirectoryNotContaining("glob:**/.hyperslab-*");
  }

  @Test
  void theInnermostStarterCountsInAnInteractiveStep() throws IOException {
    Path peer = Shared.project().resolve("bench/peers/peer");
    Files.writeString(
        folder.resolve("typed"),
        """
        java @options '%1$s' plain
        HYDRA_LAUNCHER=fork HYPERSLAB_JOB_DIR=. %2$s mpich 2 %3$s @options '%1$s' hydra; exit
        """
            .formatted(Introduction.class.getName(), peer, Jvm.JAVA));
    runBesideSlurm(
        """
        terminal() { "$HYPERSLAB_PYTHON" -c 'import pty, sys; pty.spawn(sys.argv[1:])' "$@"; }
        terminal srun -n 2 --pty bash --norc <typed
        terminal srun -n 2 --pty java @options '%s' task </dev/null
        """
            .formatted(Introduction.class.getName()));
    assertThat(folder.toFile().list((_, name) -> name.contains("-of-")))
        .containsExactlyInAnyOrder(
            "plain-0-of-1", "hydra-0-of-2", "hydra-1-of-2", "task-0-of-2", "task-1-of-2");
  }

  private void runBesideSlurm(String script) throws IOException {
    var options = new ArrayList<>(Jvm.flags());
    options.addAll(List.of("-XX:TieredStopAtLevel=1", "-cp", Jvm.classPath()));
    Files.write(folder.resolve("options"), options);
    Path slurm =
        Shared.project().resolve("tests/src/test/resources/io/hyperslab/tests/job/slurm.sh");
    ProcessBuilder command =
        Tools.command(
            "unshare",
            "--net",
            "--uts",
            "--pid",
            "--kill-child",
            "--mount-proc",
            "bash",
            slurm,
            state,
            script);
    command
        .environment()
        .merge("PATH", Jvm.JAVA.getParent().toString(), (old, ours) -> ours + ":" + old);
    Tools.run(command.directory(folder.toFile())).ok();
  }

  /** Leaves a file named after its argument, its rank and the size of its job. */
  static final class Introduction {
    private Introduction() {}

    public static void main(String[] args) throws IOException {
      try (Job job = Job.join()) {
        Files.createFile(Path.of(args[0] + "-" + job.world().rank() + "-of-" + job.world().size()));
      }
    }
  }
}
