package io.hyperslab.aeron.cluster;

import io.hyperslab.HyperslabException;
import io.hyperslab.aeron.host.Setting;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * A process's place in a job, as whatever started it tells it.
 *
 * @param jobName tells this job from others in the same folder; empty if the starter gives none
 */
public record JobSlot(int rank, int size, String jobName) {
  /** The most ranks that a job may have. */
  public static final int MOST_RANKS = 1 << 16;

  /** Reads this process's settings and environment. */
  public static Optional<JobSlot> ofThisProcess() throws IOException {
    Map<String, String> variables = new HashMap<>(System.getenv());
    for (Setting setting : List.of(Setting.RANK, Setting.SIZE)) {
      variables.compute(setting.variable(), (_, _) -> setting.text().orElse(null));
    }
    return of(variables);
  }

  /** Asks the innermost starter first: {@code mpiexec} may itself run under Slurm. */
  static Optional<JobSlot> of(Map<String, String> variables) throws IOException {
    if (variables.containsKey("HYPERSLAB_RANK") || variables.containsKey("HYPERSLAB_SIZE")) {
      return read(variables, "HYPERSLAB_RANK", "HYPERSLAB_SIZE", "");
    }
    if (variables.containsKey("OMPI_COMM_WORLD_RANK")) {
      String name = variables.getOrDefault("PMIX_NAMESPACE", "");
      return read(variables, "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", name);
    }
    // A batch script has SLURM_PROCID too; only the tasks of an srun have this one.
    String tasks = variables.get("SLURM_STEP_NUM_TASKS");
    if (tasks != null && !isUnderHydra(variables) && !isUnderTerminalsShell(variables)) {
      String name = variables.get("SLURM_JOB_ID") + "." + variables.get("SLURM_STEP_ID");
      return read(variables, "SLURM_PROCID", "SLURM_STEP_NUM_TASKS", name);
    }
    if (isUnderHydra(variables) || (tasks == null && variables.containsKey("PMI_RANK"))) {
      return read(variables, "PMI_RANK", "PMI_SIZE", "");
    }
    return Optional.empty();
  }

  /** Slurm's own PMI sets the same rank and size as its other variables, and no local rank. */
  private static boolean isUnderHydra(Map<String, String> variables) {
    String rank = variables.get("PMI_RANK");
    return rank != null
        && (variables.containsKey("MPI_LOCALRANKID")
            || !rank.equals(variables.get("SLURM_PROCID"))
            || !Objects.equals(variables.get("PMI_SIZE"), variables.get("SLURM_STEP_NUM_TASKS")));
  }

  /** What is typed into the shell of {@code srun --pty bash} runs in that one task alone. */
  private static boolean isUnderTerminalsShell(Map<String, String> variables) {
    if (!variables.containsKey("SLURM_PTY_PORT")) {
      return false;
    }
    String taskId = variables.getOrDefault("SLURM_TASK_PID", "");
    Optional<ProcessHandle> task =
        taskId.matches("\\d{1,9}") ? ProcessHandle.of(Long.parseLong(taskId)) : Optional.empty();
    // Any other task, this JVM or a script that started it, has a program among its arguments.
    String[] arguments = task.flatMap(found -> found.info().arguments()).orElse(new String[0]);
    return !task.equals(Optional.of(ProcessHandle.current()))
        && Arrays.stream(arguments).allMatch(word -> word.startsWith("-"));
  }

  private static Optional<JobSlot> read(
      Map<String, String> variables, String rankName, String sizeName, String jobName)
      throws IOException {
    int rank = Setting.parse(rankName, variables.get(rankName), 0);
    int size = Setting.parse(sizeName, variables.get(sizeName), 1);
    if (size > MOST_RANKS) {
      throw new HyperslabException(
          "%s is %d, but a job has at most %d ranks".formatted(sizeName, size, MOST_RANKS));
    }
    if (rank >= size) {
      throw new HyperslabException(
          "%s is %d, but must be less than %s, which is %d"
              .formatted(rankName, rank, sizeName, size));
    }
    return Optional.of(new JobSlot(rank, size, jobName.replaceAll("[^\\w.-]", "_")));
  }
}
