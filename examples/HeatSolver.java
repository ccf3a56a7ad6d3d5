// Solves the heat equation in a cube, with a checkpoint every ten steps that is written while the
// next steps run. On SIGTERM it saves and stops. Kill it at any time; run again, on any number of
// ranks, it goes on from the last checkpoint.
//
//   hyperslab run -np 4 HeatSolver.java [STEPS]

import static io.hyperslab.pack.Primitive.FLOAT64;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.Batch;
import io.hyperslab.array.FileOptions;
import io.hyperslab.comm.CartesianGrid;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Job;
import io.hyperslab.comm.Operator;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

static final int EDGE = 24;
static final Path CHECKPOINT = Path.of("heat.nc");

Communicator world;
CartesianGrid processes;
Region mine;
Shape padded;
Datatype interior;
double[] cells;
ArrayFile saving;
long savedStep;

void main(String[] args) throws IOException {
  long steps = args.length > 0 ? Long.parseLong(args[0]) : 20;
  try (Job job = Job.join()) {
    world = job.world();
    processes = CartesianGrid.of(world, Shape.evenGrid(world.size(), 3));
    mine = Shape.of(EDGE, EDGE, EDGE).block(processes.shape(), world.rank());
    padded = Shape.of(mine.count(0) + 2, mine.count(1) + 2, mine.count(2) + 2);
    interior =
        Datatype.subarray(FLOAT64, padded, Region.of(new long[] {1, 1, 1}, mine.shape().lengths()));
    cells = new double[(int) padded.elementCount()];

    boolean restarts = world.allReduce(Files.exists(CHECKPOINT) ? 1L : 0L, Operator.MAX) == 1;
    long step = restarts ? restore() : 0;
    say("starting at step " + step);
    for (boolean stops = step >= steps; !stops; ) {
      exchangeGhosts();
      diffuse();
      stops = ++step == steps || job.stopRequested();
      if (step % 10 == 0 || stops) {
        finishSaving();
        startSaving(step);
      }
    }
    finishSaving();
  }
}

void say(String news) {
  if (world.rank() == 0) {
    IO.println(news);
  }
}

/** Starts to replace the checkpoint; until the commit, the old one stays whole. */
void startSaving(long step) throws IOException {
  var schema = Schema.builder();
  Dimension z = schema.dimension("z", EDGE);
  Dimension y = schema.dimension("y", EDGE);
  Dimension x = schema.dimension("x", EDGE);
  Variable temperature = schema.variable("temperature", FLOAT64, z, y, x);
  schema.attribute(temperature, "units", "degC").attribute(Group.ROOT, "step", step);
  FileOptions options = FileOptions.defaults().replacing().publishingOnCommit().withoutFill();
  saving = ArrayFile.create(world, CHECKPOINT, NetCdf4.FORMAT, schema.build(), options);
  savedStep = step;
  Batch batch = saving.batch();
  batch.writeCopy(temperature, mine, interior.over(cells));
  batch.startAll();
  saving.startCommit();
}

void finishSaving() throws IOException {
  if (saving != null) {
    saving.close(); // waits, and throws what failed
    saving = null;
    say("saved step " + savedStep);
  }
}

long restore() throws IOException {
  try (var file = ArrayFile.open(world, CHECKPOINT)) {
    file.readAll(file.variable("temperature"), mine, interior.over(cells));
    return file.attribute(Group.ROOT, "step").orElseThrow().numbers().getLong(0);
  }
}

/** Ghost cells at the cube's walls get no message: they stay at 0, but the floor's at 100. */
void exchangeGhosts() throws IOException {
  for (int axis = 0; axis < 3; axis++) {
    int below = processes.neighbour(axis, -1);
    int above = processes.neighbour(axis, 1);
    long last = mine.count(axis);
    world.sendReceive(plane(axis, last), above, 0, plane(axis, 0), below, 0);
    world.sendReceive(plane(axis, 1), below, 1, plane(axis, last + 1), above, 1);
  }
  if (mine.start(0) == 0) {
    Arrays.fill(cells, 0, (int) (padded.length(1) * padded.length(2)), 100);
  }
}

Slab plane(int axis, long index) {
  long[] start = {1, 1, 1};
  long[] counts = mine.shape().lengths();
  start[axis] = index;
  counts[axis] = 1;
  return Datatype.subarray(FLOAT64, padded, Region.of(start, counts)).over(cells);
}

void diffuse() {
  double[] old = cells.clone();
  int row = (int) padded.length(2);
  int layer = (int) padded.length(1) * row;
  for (int z = 1; z <= mine.count(0); z++) {
    for (int y = 1; y <= mine.count(1); y++) {
      for (int x = 1; x <= mine.count(2); x++) {
        int i = z * layer + y * row + x;
        double around =
            old[i - 1] + old[i + 1] + old[i - row] + old[i + row] + old[i - layer] + old[i + layer];
        cells[i] = old[i] + (around - 6 * old[i]) / 8;
      }
    }
  }
}
