package io.hyperslab.tests.job;

import io.hyperslab.JobFailedException;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Job;
import io.hyperslab.comm.Operator;
import io.hyperslab.tests.support.Notes;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Three ranks: rank 0 waits in a barrier, rank 1 does what the first argument says, and rank 2
 * makes no call until rank 0 has been told. The second argument is the folder for notes.
 */
final class Mishap {
  static final int RANKS = 3;

  private Mishap() {}

  public static void main(String[] args) throws IOException {
    var notes = new Notes(Path.of(args[1]));
    try (Job job = Job.join()) {
      Communicator world = job.world();
      world.allocate(1 << 20).fill((byte) 1);
      world.barrier();
      notes.ready(world.rank());
      try {
        switch (world.rank()) {
          case 0 -> world.barrier();
          case 1 -> misbehave(args[0], world, notes);
          default -> {
            notes.read("next-call");
            world.allReduce(1, Operator.SUM);
          }
        }
      } catch (JobFailedException e) {
        notes.write("told-" + world.rank(), e.getMessage());
        throw e;
      }
    }
  }

  private static void misbehave(String how, Communicator world, Notes notes) throws IOException {
    notes.read("go");
    switch (how) {
      case "throws" -> throw new ArithmeticException("no such number");
      case "exits" -> System.exit(0);
      case "halts" -> Runtime.getRuntime().halt(3);
      case "returns" -> {}
      case "aborts" -> world.abort("the mesh is tangled");
      default -> throw new IllegalArgumentException(how);
    }
  }
}
