package io.hyperslab.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.aeron.Launcher;
import io.hyperslab.bench.Report;
import io.hyperslab.bench.Settings;
import io.hyperslab.bench.Workload;
import io.hyperslab.bench.cdf5.Cdf5Workload;
import io.hyperslab.bench.h5block.H5BlockWorkload;
import io.hyperslab.bench.view.ViewWorkload;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Job;
import io.hyperslab.comm.Ranks;
import io.hyperslab.tests.comm.ContractSuite;
import io.hyperslab.tests.support.Background;
import io.hyperslab.tests.support.Jvm;
import io.hyperslab.tests.support.Shared;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The contract suite and the file workloads on every kind of cluster give one host's files. */
@Tag("reference")
@Timeout(400)
class WorkloadsTest {
  @TempDir static Path oneHost;
  @TempDir Path folder;

  /** Runs everything, with its files in the first argument's folder. */
  static final class Program {
    public static void main(String[] args) throws Exception {
      try (Job job = Job.join()) {
        ContractSuite.run(job.world());
        runWorkloads(job.world(), Path.of(args[0]));
      }
    }
  }

  private static void runWorkloads(Communicator world, Path folder) throws IOException {
    var storing =
        new H5BlockWorkload.Storing(
            List.of(16, 8, 8), 4096, true, 0, false, true, H5BlockWorkload.Access.USUAL);
    List<Workload> workloads =
        List.of(
            new Cdf5Workload(folder.resolve("cdf5.nc").toString(), 20, false, false, true),
            new H5BlockWorkload(folder.toString(), true, true, List.of(20, 21, 22), 3, storing, 0),
            new ViewWorkload(folder.resolve("view.bin").toString(), 4096));
    for (Workload workload : workloads) {
      workload.run(world, Settings.of(world.size(), Settings.Mode.JOINED, 1), new Report());
    }
  }

  @BeforeAll
  static void writeOnOneHost() throws IOException {
    Ranks.threads(Cluster.RANKS).run(world -> runWorkloads(world, oneHost));
  }

  private void assertFilesEqualOneHosts() throws IOException {
    for (String name : List.of("cdf5.nc", "view.bin")) {
      assertThat(Files.mismatch(folder.resolve(name), oneHost.resolve(name))).as(name).isNegative();
    }
    Tools.run("h5diff", folder.resolve("0.h5"), oneHost.resolve("0.h5")).ok();
  }

  @Test
  void overLoopbackUdp() throws IOException {
    Launcher.ranks(Cluster.RANKS)
        .withUdp(true)
        .withJvmOptions(List.of(Cluster.QUICK))
        .run(Program.class.getName(), List.of(folder.toString()));
    assertFilesEqualOneHosts();
  }

  @ParameterizedTest
  @ValueSource(strings = {"mpich", "openmpi"})
  void underMpiexec(String mpi) throws IOException {
    List<String> rank = Jvm.command(Cluster.JVM_OPTIONS, Program.class, folder).command();
    Path peer = Shared.project().resolve("bench/peers/peer");
    ProcessBuilder mpiexec = Tools.command(peer, mpi, Cluster.RANKS, rank);
    if (mpi.equals("mpich")) { // Hydra does not name its jobs.
      mpiexec.environment().put("HYPERSLAB_JOB_DIR", folder.resolve("meeting").toString());
    }
    Tools.run(mpiexec.directory(folder.toFile())).ok();
    assertFilesEqualOneHosts();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2})
  void acrossNamespaces(int lossPercent) throws IOException {
    try (var cluster = new Cluster()) {
      cluster.hosts.connect();
      for (int host = 0; host < Hosts.COUNT; host++) {
        cluster.hosts.drop(host, lossPercent);
      }
      cluster.start(folder, 60, Program.class, folder);
      for (Background rank : cluster.ranks) {
        rank.result().ok();
      }
      for (int host = 0; host < Hosts.COUNT; host++) {
        double seen = cluster.hosts.packets(host, "seen");
        assertThat(seen).isGreaterThan(5000);
        assertThat(100 * cluster.hosts.packets(host, "lost") / seen)
            .isBetween(0.5 * lossPercent, 1.5 * lossPercent);
      }
    }
    assertFilesEqualOneHosts();
  }
}
