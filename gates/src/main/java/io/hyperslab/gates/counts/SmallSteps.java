package io.hyperslab.gates.counts;

import static io.hyperslab.pack.Primitive.FLOAT32;

import com.sun.management.ThreadMXBean;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Operator;
import io.hyperslab.comm.Ranks;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.h5.part.Box;
import io.hyperslab.h5.part.FieldLayout;
import io.hyperslab.h5.part.H5PartFile;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;

/** Two threads that each write or read 16 KiB a step, for the meters to watch. */
final class SmallSteps {
  /** How many steps are counted, after as many that are not. */
  static final int STEPS = 100;

  /** Each rank looks for this file before and after the counted steps. */
  static final String MARK = "counted-steps";

  private static final int EDGE = 16;
  private static final Path PATH = Path.of("steps.nc");

  /** What a step is. */
  enum Kind {
    /** A collective write of a record, and a commit. */
    CDF5_WRITE,
    /** A collective read of a record. */
    CDF5_READ,
    /** As {@link #CDF5_WRITE}. */
    NETCDF4_WRITE,
    /** As {@link #CDF5_READ}. */
    NETCDF4_READ,
    /** A new step with a field, and a commit. */
    H5PART_WRITE
  }

  @FunctionalInterface
  private interface Step {
    void run(int number) throws IOException;
  }

  private final Communicator world;
  private final Ranks.Program extra;
  private final Slab values = Slab.of(new float[EDGE * EDGE * EDGE]);

  /** The file system's kind must not choose the path that is counted. */
  private final FileOptions options =
      FileOptions.defaults().withoutFill().withHint("storage", "mapped");

  private SmallSteps(Communicator world, Ranks.Program extra) {
    this.world = world;
    this.extra = extra;
  }

  /** Takes a {@link Kind}, and prints the bytes that a step allocates on all ranks together. */
  public static void main(String[] args) throws IOException {
    run(Kind.valueOf(args[0]), _ -> {});
  }

  /** As {@link #main}, with more to do in every step. */
  static void run(Kind kind, Ranks.Program extra) throws IOException {
    Ranks.threads(2)
        .run(world -> {
          var steps = new SmallSteps(world, extra);
          switch (kind) {
            case CDF5_WRITE, CDF5_READ -> steps.records(Cdf.V5, kind == Kind.CDF5_READ);
            case NETCDF4_WRITE, NETCDF4_READ ->
                steps.records(NetCdf4.FORMAT, kind == Kind.NETCDF4_READ);
            case H5PART_WRITE -> steps.fields();
          }
        });
  }

  private void records(Format format, boolean reads) throws Exception {
    var schema = Schema.builder();
    Dimension time = schema.unlimited("time");
    Dimension z = schema.dimension("z", EDGE);
    Dimension y = schema.dimension("y", EDGE);
    Dimension x = schema.dimension("x", 2 * EDGE);
    Variable field = schema.variable("field", FLOAT32, time, z, y, x);
    try (ArrayFile file = ArrayFile.create(world, PATH, format, schema.build(), options)) {
      repeat(
          !reads,
          number -> {
            file.writeAll(field, record(number), values);
            file.commit();
          });
    }
    try (ArrayFile file = ArrayFile.open(world, PATH, options)) {
      Variable found = file.variable("field");
      repeat(reads, number -> file.readAll(found, record(number), values));
    }
  }

  private Region record(int number) {
    return Region.at(number, 0, 0, (long) EDGE * world.rank()).sized(1, EDGE, EDGE, EDGE);
  }

  private void fields() throws Exception {
    long first = (long) EDGE * world.rank();
    FieldLayout layout =
        FieldLayout.of(world, Box.of(first, first + EDGE - 1, 0, EDGE - 1, 0, EDGE - 1));
    try (var file = H5PartFile.create(world, PATH, options)) {
      repeat(
          true,
          number -> {
            file.addStep(number).writeField("field", layout, values);
            file.commit();
          });
    }
  }

  private void repeat(boolean counted, Step step) throws Exception {
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long beforeBytes = 0;
    for (int number = 0; number < 2 * STEPS; number++) {
      if (counted && number == STEPS) {
        mark();
        beforeBytes = threads.getCurrentThreadAllocatedBytes();
      }
      step.run(number);
      extra.run(world);
    }
    if (counted) {
      long ownBytes = threads.getCurrentThreadAllocatedBytes() - beforeBytes;
      mark();
      long allBytes = world.allReduce(ownBytes, Operator.SUM);
      if (world.rank() == 0) {
        System.out.println((double) allBytes / STEPS);
      }
    }
  }

  /** Leaves a mark both among the system calls and in the trace. */
  private void mark() throws IOException {
    var _ = new File(MARK).exists();
    world.sendReceive(Slab.of(new byte[1]), world.rank(), 0, Slab.of(new byte[1]), world.rank(), 0);
  }
}
