package io.hyperslab.comm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.JobFailedException;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class RanksTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5})
  void ranksWorkTogether(int size) throws IOException {
    Ranks.threads(size)
        .run(world -> {
          assertThat(world.allReduce(world.rank() + 1, Operator.SUM))
              .isEqualTo(size * (size + 1L) / 2);
          assertThat(world.broadcast(new byte[world.rank()], size - 1)).hasSize(size - 1);
          assertThat(world.allGather(new byte[world.rank()]).getLast()).hasSize(size - 1);
          try (Communicator copy = world.duplicate()) {
            double[] large = new double[300_000];
            Arrays.fill(large, 1);
            copy.allReduce(Slab.of(large), Slab.of(large), Operator.SUM);
            assertThat(Arrays.stream(large).distinct()).containsExactly((double) size);
          }
          long[] heard = new long[size];
          world.allToAll(Slab.of(LongStream.range(0, size).toArray()), Slab.of(heard));
          assertThat(heard).containsOnly(world.rank());
        });
  }

  @Test
  void joinOnARankThreadReturnsThatRank() throws IOException {
    Ranks.threads(3)
        .run(world -> {
          try (Job job = Job.join()) {
            assertThat(job.world()).isSameAs(world);
          }
        });
  }

  @Test
  void aProgramStartedAloneIsAJobOfOneRank() throws IOException {
    try (Job job = Job.join()) {
      assertThat(job.world().size()).isEqualTo(1);
      assertThat(job.world().allReduce(2.5, Operator.SUM)).isEqualTo(2.5);
    }
  }

  @Test
  void theExceptionOfTheRankAtFaultIsTheCause() {
    var thrown = new IllegalStateException("no input");
    Ranks.Program program =
        _ -> {
          try (Job job = Job.join()) {
            if (job.world().rank() == 1) {
              throw thrown;
            }
            job.world().barrier();
          }
        };
    assertThatThrownBy(() -> Ranks.threads(3).run(program))
        .isInstanceOf(JobFailedException.class)
        .hasMessage("rank 1 threw java.lang.IllegalStateException: no input")
        .hasCause(thrown);
  }
}
