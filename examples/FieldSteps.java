import io.hyperslab.array.FileOptions;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Ranks;
import io.hyperslab.h5.part.Box;
import io.hyperslab.h5.part.Field;
import io.hyperslab.h5.part.FieldLayout;
import io.hyperslab.h5.part.H5PartFile;
import io.hyperslab.h5.part.Step;
import io.hyperslab.pack.Slab;

/** Two ranks write a field with ghost zones, and particles; one reads them back. */
void main() throws IOException {
  Path path = Path.of("run.h5");
  Ranks.threads(2).run(world -> write(world, path));

  try (var file = H5PartFile.open(path)) {
    Step last = file.step(file.steps().getLast());
    Field density = last.field("density");
    float[] cells = new float[(int) density.whole().cellCount()];
    density.read(density.whole(), Slab.of(cells));
    IO.println(cells.length + " cells and " + last.particleCount("x") + " particles");
  }
}

void write(Communicator world, Path path) throws IOException {
  // The boxes overlap: each has one layer of the other's cells.
  Box own = world.rank() == 0 ? Box.of(0, 8, 0, 15, 0, 15) : Box.of(7, 15, 0, 15, 0, 15);
  float[] cells = new float[(int) own.cellCount()];
  double[] positions = new double[100 * (1 + world.rank())];

  FieldLayout layout = FieldLayout.of(world, own);
  try (var file = H5PartFile.create(world, path, FileOptions.defaults())) {
    for (int number = 0; number < 3; number++) {
      Step step = file.addStep(number);
      step.writeField("density", layout, Slab.of(cells)).setSpacing(0.1, 0.1, 0.1);
      step.writeParticles("x", Slab.of(positions));
      file.commit();
    }
  }
}
