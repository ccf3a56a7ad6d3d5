import static io.hyperslab.pack.Primitive.FLOAT64;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Job;
import io.hyperslab.comm.Operator;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.window.Epoch;
import io.hyperslab.window.Window;

// Heat spreads over a ring of tiles. Each rank owns one tile, with a ghost column on either side
// that its neighbours fill. Run with: hyperslab run -np 4 examples/HaloExchange.java

static final int ROWS = 32;
static final int COLUMNS = 6;
static final int STEPS = 20;
static final Shape TILE = Shape.of(ROWS, COLUMNS + 2);

void main() throws IOException {
  try (Job job = Job.join()) {
    diffuse(job.world());
    shareOutWork(job.world());
    if (job.world().rank() == 0) {
      IO.println(job.world().size() + " tiles agree with the serial solution");
    }
  }
}

void diffuse(Communicator world) throws IOException {
  int left = Math.floorMod(world.rank() - 1, world.size());
  int right = (world.rank() + 1) % world.size();
  try (Window window = Window.allocate(world, TILE.elementCount() * Double.BYTES)) {
    MemorySegment tile = window.memory();
    for (int step = 0; step < STEPS; step++) {
      try (Epoch epoch = window.fence()) {
        epoch.at(left).put(column(1).over(tile), 0, column(COLUMNS + 1));
        epoch.at(right).put(column(COLUMNS).over(tile), 0, column(0));
      }
      advance(tile, world.rank() == 0);
    }
    check(tile, world);
  }
}

Datatype column(int x) {
  return Datatype.subarray(FLOAT64, TILE, Region.at(0, x).sized(ROWS, 1));
}

/** One step of every row. Rank 0's first column is a source of heat. */
void advance(MemorySegment tile, boolean heated) {
  double[] old = tile.toArray(JAVA_DOUBLE);
  for (int y = 0; y < ROWS; y++) {
    for (int x = 1; x <= COLUMNS; x++) {
      int i = y * (COLUMNS + 2) + x;
      double source = heated && x == 1 ? y : 0;
      tile.setAtIndex(JAVA_DOUBLE, i, (old[i - 1] + old[i] + old[i + 1]) / 3 + source);
    }
  }
}

/** Solves each whole row on one rank, and compares. */
void check(MemorySegment tile, Communicator world) {
  int width = COLUMNS * world.size();
  for (int y = 0; y < ROWS; y++) {
    double[] row = new double[width];
    for (int step = 0; step < STEPS; step++) {
      double[] old = row.clone();
      for (int x = 0; x < width; x++) {
        row[x] = (old[(x + width - 1) % width] + old[x] + old[(x + 1) % width]) / 3;
      }
      row[0] += y;
    }
    for (int x = 0; x < COLUMNS; x++) {
      double value = tile.getAtIndex(JAVA_DOUBLE, y * (COLUMNS + 2) + x + 1);
      if (value != row[world.rank() * COLUMNS + x]) {
        throw new AssertionError("rank " + world.rank() + " is wrong in row " + y);
      }
    }
  }
}

/** Ranks draw task numbers from a counter on rank 0, which takes no part in that. */
void shareOutWork(Communicator world) throws IOException {
  long sum = 0;
  try (Window counter = Window.allocate(world, world.rank() == 0 ? Long.BYTES : 0);
      Epoch epoch = counter.lockShared(0)) {
    for (long task; (task = epoch.fetchAndOp(1, 0, Primitive.INT64, Operator.SUM)) < 100; ) {
      sum += task;
    }
  }
  if (world.allReduce(sum, Operator.SUM) != 99 * 100 / 2) {
    throw new AssertionError("a task was lost or done twice");
  }
}
