import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import io.hyperslab.comm.CartesianGrid;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Job;
import io.hyperslab.comm.Operator;
import io.hyperslab.comm.Request;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;

// Ranks pass a column round a ring, then add up what they got.
// Run with: hyperslab run -np 4 examples/Messages.java

void main() throws IOException {
  try (Job job = Job.join()) {
    Communicator world = job.world();
    double[] matrix = new double[4 * 4];
    Arrays.fill(matrix, world.rank());
    double[] got = new double[4];

    Slab column = Datatype.vector(4, 1, 4, Primitive.FLOAT64).over(matrix);
    int next = (world.rank() + 1) % world.size();
    world.sendReceive(column, next, 0, Slab.of(got), Communicator.ANY_RANK, 0);

    double sum = world.allReduce(got[0], Operator.SUM);
    double farthest = farthest(world, got[0] - 5);
    int rowSize = rowSize(world);
    double steepest = steepest(world, got[0]);
    if (world.rank() == 0) {
      IO.println("sum " + sum + ", farthest " + farthest + ", rows of " + rowSize);
      IO.println("the steepest step is " + steepest);
    }
  }
}

/** The value that lies farthest from zero on any rank. */
double farthest(Communicator world, double value) throws IOException {
  Operator farthest =
      Operator.of(
          "farthest",
          Primitive.FLOAT64,
          (left, right) -> {
            for (long at = 0; at < left.byteSize(); at += Double.BYTES) {
              if (Math.abs(right.get(JAVA_DOUBLE, at)) > Math.abs(left.get(JAVA_DOUBLE, at))) {
                left.set(JAVA_DOUBLE, at, right.get(JAVA_DOUBLE, at));
              }
            }
          });
  return world.allReduce(value, farthest);
}

/** The greatest difference between the values of neighbours in a ring. */
double steepest(Communicator world, double value) throws IOException {
  try (CartesianGrid ring = CartesianGrid.of(world, Shape.of(world.size()), true)) {
    double[] heard = new double[2];
    ring.exchange(Slab.of(new double[] {value, value}), Slab.of(heard));

    double[] step = {Math.abs(heard[1] - value)};
    Request greatest = world.startAllReduce(Slab.of(step), Slab.of(step), Operator.MAX);
    // Compute here, or make other calls.
    greatest.await();
    return step[0];
  }
}

int rowSize(Communicator world) throws IOException {
  try (CartesianGrid grid = CartesianGrid.of(world, Shape.evenGrid(world.size(), 2));
      CartesianGrid row = grid.subgrid(1)) {
    return row.communicator().size();
  }
}
