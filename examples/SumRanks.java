import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Job;
import io.hyperslab.comm.Operator;

/** The smallest job: run it with {@code hyperslab run -np 4 examples/SumRanks.java}. */
void main() throws IOException {
  try (Job job = Job.join()) {
    Communicator world = job.world();
    long sum = world.allReduce(world.rank(), Operator.SUM);
    if (world.rank() == 0) {
      IO.println(world.size() + " ranks sum to " + sum);
    }
    if (sum != world.size() * (world.size() - 1L) / 2) {
      throw new AssertionError(sum);
    }
  }
}
