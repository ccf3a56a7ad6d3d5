package io.hyperslab.aeron.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobSlotTest {
  private static final String SRUN =
      "SLURM_PROCID=2 SLURM_STEP_NUM_TASKS=3 SLURM_JOB_ID=41 SLURM_STEP_ID=5 ";

  private static Optional<JobSlot> of(String assignments) throws IOException {
    Map<String, String> variables = new HashMap<>();
    for (String assignment : assignments.split(" ")) {
      variables.put(assignment.split("=")[0], assignment.split("=")[1]);
    }
    return JobSlot.of(variables);
  }

  @Test
  void theInnermostStarterWins() throws IOException {
    assertThat(of(SRUN)).contains(new JobSlot(2, 3, "41.5"));
    assertThat(of(SRUN + "PMI_RANK=2 PMI_SIZE=3")).contains(new JobSlot(2, 3, "41.5"));
    assertThat(of(SRUN + "PMI_RANK=7 PMI_SIZE=9")).contains(new JobSlot(7, 9, ""));
    assertThat(of(SRUN + "OMPI_COMM_WORLD_RANK=1 OMPI_COMM_WORLD_SIZE=6 PMIX_NAMESPACE=a/b@1"))
        .contains(new JobSlot(1, 6, "a_b_1"));
    assertThat(of(SRUN + "HYPERSLAB_RANK=0 HYPERSLAB_SIZE=2")).contains(new JobSlot(0, 2, ""));
  }

  @Test
  void theShellOfAnInteractiveStepIsNoRank() throws IOException {
    String shell = SRUN + "SLURM_PTY_PORT=4000 ";
    assertThat(of(shell)).isEmpty();
    assertThat(of(shell + "PMI_RANK=2 PMI_SIZE=3")).isEmpty();
    assertThat(of(shell + "PMI_RANK=1 PMI_SIZE=3")).contains(new JobSlot(1, 3, ""));
    assertThat(of(shell + "PMI_RANK=2 PMI_SIZE=3 MPI_LOCALRANKID=2"))
        .contains(new JobSlot(2, 3, ""));
    assertThat(of(shell + "SLURM_TASK_PID=" + ProcessHandle.current().pid()))
        .contains(new JobSlot(2, 3, "41.5"));
  }

  @Test
  void aBatchScriptIsNoRank() throws IOException {
    assertThat(of("SLURM_PROCID=0 SLURM_NTASKS=8 SLURM_JOB_ID=41")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "HYPERSLAB_RANK=0, HYPERSLAB_SIZE must be",
    "HYPERSLAB_RANK=one HYPERSLAB_SIZE=2, HYPERSLAB_RANK must be",
    "HYPERSLAB_RANK=-1 HYPERSLAB_SIZE=2, HYPERSLAB_RANK must be",
    "PMI_RANK=2 PMI_SIZE=2, PMI_RANK is 2",
    "PMI_RANK=2 PMI_SIZE=2000000000, PMI_SIZE is 2000000000"
  })
  void aBadVariableIsNamed(String assignments, String message) {
    assertThatThrownBy(() -> of(assignments)).hasMessageStartingWith(message);
  }
}
