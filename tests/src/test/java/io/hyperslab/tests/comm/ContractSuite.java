package io.hyperslab.tests.comm;

import static java.util.Objects.requireNonNull;

import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Job;
import io.hyperslab.comm.Ranks;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What every transport must do, as a program for any number of ranks. Its arguments name the parts
 * to run; with none it runs all. Rank 0 prints {@link #PASSED} once every rank has passed.
 */
public final class ContractSuite {
  /** The start of the last line of output. */
  public static final String PASSED = "contract suite passed";

  private static final Map<String, Ranks.Program> PARTS = new LinkedHashMap<>();

  static {
    PARTS.put("messages", world -> new MessageContract(world).run());
    PARTS.put("movements", world -> new MovementContract(world).run());
    PARTS.put("reductions", world -> new ReductionContract(world).run());
    PARTS.put("overlaps", world -> new OverlapContract(world).run());
    PARTS.put("groups", world -> new GroupContract(world).run());
    PARTS.put("started", world -> new StartedContract(world).run());
    PARTS.put("neighbours", world -> new NeighbourContract(world).run());
    PARTS.put("matching", world -> new MatchingContract(world).run());
    PARTS.put("pairs", world -> new PairContract(world).run());
    PARTS.put("windows", world -> new WindowContract(world).run());
  }

  private ContractSuite() {}

  /** Joins the job and runs the named parts. */
  public static void main(String[] parts) throws Exception {
    try (Job job = Job.join()) {
      run(job.world(), parts);
      if (job.world().rank() == 0) {
        System.out.println(PASSED + " on " + job.world().size() + " ranks");
      }
    }
  }

  /** Runs the named parts, or all. Collective. */
  public static void run(Communicator world, String... parts) throws Exception {
    for (String part : parts.length == 0 ? List.copyOf(PARTS.keySet()) : List.of(parts)) {
      requireNonNull(PARTS.get(part), "the suite has no part " + part).run(world);
      world.barrier();
    }
  }
}
