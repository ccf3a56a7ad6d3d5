import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Job;
import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Path;

/** Saves its work on SIGTERM: {@code hyperslab run -np 4 examples/Stoppable.java [STEPS]}. */
public final class Stoppable {
  private Stoppable() {}

  public static void main(String[] args) throws IOException {
    long steps = args.length == 0 ? 1000 : Long.parseLong(args[0]);
    try (Job job = Job.join()) {
      Communicator world = job.world();
      long step = 0;
      while (step < steps && !job.stopRequested()) {
        step++; // compute
      }
      var schema = Schema.builder();
      Variable reached =
          schema.variable("step", Primitive.INT64, schema.dimension("rank", world.size()));
      FileOptions options = FileOptions.defaults().replacing().publishingOnCommit();
      try (var file =
          ArrayFile.create(world, Path.of("steps.nc"), Cdf.V5, schema.build(), options)) {
        file.writeLong(reached, step, world.rank());
        file.sync();
      }
      if (world.rank() == 0) {
        IO.println("stopped after step " + step);
      }
    }
  }
}
