package io.hyperslab.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.JobFailedException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Job;
import io.hyperslab.schema.Schema;
import io.hyperslab.tests.support.Notes;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A host goes silent between two commits. */
@Tag("reference")
class PartitionTest {
  private static final int LIVENESS_SECONDS = 5;
  private static final int SLACK_SECONDS = 5;
  private static final int COMMITTED = 2;

  @TempDir Path folder;

  /** Commits some records, writes one more, and tries to commit that when told to. */
  static final class Program {
    public static void main(String[] args) throws IOException {
      var notes = new Notes(Path.of(args[0]));
      try (Job job = Job.join()) {
        Communicator world = job.world();
        Schema schema = Steps.schema(world.size());
        try (var file = ArrayFile.create(world, Path.of(args[0], "cdf5.nc"), Cdf.V5, schema)) {
          for (int step = 0; step <= COMMITTED; step++) {
            Steps.write(world, file, step);
            if (step == COMMITTED) {
              world.barrier();
              notes.ready(world.rank());
              notes.read("go");
            }
            file.commit();
          }
        } catch (JobFailedException e) {
          notes.write("told-" + world.rank(), e.getMessage());
          throw e;
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"2, false", "0, true"})
  void everyRankFailsAndTheFileHoldsItsLastCommit(int host, boolean dies) throws IOException {
    var notes = new Notes(folder);
    try (var cluster = new Cluster()) {
      cluster.hosts.connect();
      cluster.start(folder, LIVENESS_SECONDS, Program.class, folder);
      for (int rank = 0; rank < Cluster.RANKS; rank++) {
        notes.processOf(rank);
      }
      cluster.hosts.cut(host);
      Instant deadline = Instant.now().plusSeconds(LIVENESS_SECONDS + SLACK_SECONDS);
      for (int rank = 0; dies && rank < Cluster.RANKS; rank++) {
        if (Cluster.hostOf(rank) == host) {
          cluster.ranks.get(rank).handle().destroyForcibly();
        }
      }
      notes.write("go", "");

      for (int rank = 0; rank < Cluster.RANKS; rank++) {
        boolean cutOff = Cluster.hostOf(rank) == host;
        if (!cutOff || !dies) {
          assertThat(notes.timeOf("told-" + rank)).isBefore(deadline);
          assertThat(notes.read("told-" + rank))
              .contains("has been silent for " + LIVENESS_SECONDS + " s", Hosts.addressOf(host));
        }
        assertThat(cluster.ranks.get(rank).result().status()).isNotZero();
      }
      assertThat(Cluster.memoryOf(folder, 1)).isEmptyDirectory();
    }
    assertThat(Steps.verify(folder.resolve("cdf5.nc"))).isEqualTo(COMMITTED);
  }
}
