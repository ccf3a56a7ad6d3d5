package io.hyperslab.cli.training;

import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.FLOAT64;
import static io.hyperslab.pack.Primitive.INT32;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.Batch;
import io.hyperslab.array.Decomposition;
import io.hyperslab.array.FileOptions;
import io.hyperslab.comm.Communicator;
import io.hyperslab.h5.part.Box;
import io.hyperslab.h5.part.FieldLayout;
import io.hyperslab.h5.part.H5PartFile;
import io.hyperslab.h5.part.Step;
import io.hyperslab.hint.Hints;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Writes array files in the usual ways, and reads them back. */
final class ArrayTraining {
  private static final int EDGE = 48;
  private static final int CELLS = EDGE * EDGE * EDGE;
  private static final int FIELDS = 12;
  private static final int STEPS = 12;

  private final Communicator world;
  private final FileOptions options;
  private final MemorySegment offHeap;
  private final float[] onHeap = new float[CELLS];
  private final Shape global;
  private final long firstX;
  private final Decomposition scattered;

  ArrayTraining(Communicator world, Hints hints, Arena arena) {
    this.world = world;
    options = FileOptions.defaults().withHints(hints);
    offHeap = arena.allocate((long) CELLS * Float.BYTES);
    global = Shape.of(EDGE, EDGE, (long) EDGE * world.size());
    firstX = global.block(Shape.of(1, 1, world.size()), world.rank()).start(2);
    int[] cells = new int[CELLS];
    Arrays.setAll(cells, i -> i * world.size() + (world.rank() + i / 3) % world.size());
    scattered = Decomposition.of(global, cells);
  }

  /** A model's output: fixed variables, and records written in batches. */
  void model(Path path, Format format) throws IOException {
    var schema = Schema.builder();
    Dimension time = schema.unlimited("time");
    Dimension z = schema.dimension("z", EDGE);
    Dimension y = schema.dimension("y", EDGE);
    Dimension x = schema.dimension("x", global.length(2));
    Variable count = schema.variable("count", INT32);
    Variable hours = schema.variable("hours", FLOAT64, time);
    Variable mask = schema.variable("mask", INT32, z, y, x);
    Variable area = schema.variable("area", FLOAT64, z, y, x);
    List<Variable> fields = new ArrayList<>();
    for (int i = 0; i < FIELDS; i++) {
      Variable field = schema.variable("field" + i, FLOAT32, time, z, y, x);
      schema.attribute(field, "units", "K").attribute(field, "range", 0f, 1f).fillValue(field, -1);
      fields.add(field);
    }
    schema.attribute(Group.ROOT, "title", "training").attribute(Group.ROOT, "version", 1);
    Region cube = Region.at(0, 0, firstX).sized(EDGE, EDGE, EDGE);
    if (world.rank() == 0) {
      Files.deleteIfExists(path);
    }
    world.barrier();
    try (ArrayFile file =
        ArrayFile.create(world, path, format, schema.build(), options.withoutFill())) {
      Batch batch = file.batch();
      batch.write(mask, cube, INT32.over(offHeap));
      batch.write(area, scattered, Slab.of(onHeap));
      for (int record = 0; record < 2; record++) {
        if (world.rank() == 0) {
          batch.writeCopy(count, Shape.of().whole(), Slab.of(new int[] {record}));
          batch.write(hours, Region.at(record).sized(1), Slab.of(new int[] {record}));
        }
        transfer(batch, fields, record, true);
      }
    }
    try (ArrayFile file = ArrayFile.open(world, path, options.writable())) {
      file.writeAll(file.variable("field0"), cube(2), Slab.of(onHeap));
      file.commit();
      Batch behind = file.batch();
      for (int record = 3; record < 5; record++) {
        behind.writeCopy(fields.getFirst(), cube(record), Slab.of(onHeap));
        behind.startAll();
        file.startCommit();
      }
    }
    try (ArrayFile file = ArrayFile.open(world, path, options)) {
      file.schema();
      transfer(file.batch(), fields, 1, false);
      file.readAll(file.variable("mask"), cube, INT32.over(offHeap));
      file.readLong(file.variable("count"));
      file.readDecoded(file.variable("hours"));
      file.attributes(file.variable("field0"));
    }
  }

  /** Moves a record of each field, in every pairing of a kind of memory with a kind of request. */
  private void transfer(Batch batch, List<Variable> fields, int record, boolean writes)
      throws IOException {
    List<Region> rows = new ArrayList<>();
    for (int row = 0; row < EDGE * EDGE; row++) {
      rows.add(Region.at(record, row / EDGE, row % EDGE, firstX).sized(1, 1, 1, EDGE));
    }
    for (int i = 0; i < fields.size(); i++) {
      Variable field = fields.get(i);
      Slab values = i % 2 == 0 ? FLOAT32.over(offHeap) : Slab.of(onHeap);
      var _ =
          switch (i / 2 % 3) {
            case 0 -> writes ? batch.write(field, rows, values) : batch.read(field, rows, values);
            case 1 ->
                writes
                    ? batch.write(field, record, scattered, values)
                    : batch.read(field, record, scattered, values);
            default ->
                writes
                    ? batch.write(field, cube(record), values)
                    : batch.read(field, cube(record), values);
          };
    }
    batch.completeAll();
  }

  private Region cube(int record) {
    return Region.at(record, 0, 0, firstX).sized(1, EDGE, EDGE, EDGE);
  }

  /** Chunks, with and without filters, and fill values. */
  void compressed(Path path, Format format) throws IOException {
    var schema = Schema.builder();
    Encoding chunked = Encoding.defaults().withChunk(Shape.of(16, 16, 32));
    schema.variable("scan/plain", FLOAT32, chunked, global);
    schema.variable("scan/packed", FLOAT32, chunked.withShuffle().withDeflate(1), global);
    Schema built = schema.build();
    Region cube = Region.at(0, 0, firstX).sized(EDGE, EDGE, EDGE);
    try (ArrayFile file = ArrayFile.create(world, path, format, built, options.replacing())) {
      for (Variable variable : built.variables()) {
        file.writeAll(variable, cube, FLOAT32.over(offHeap));
      }
    }
    try (ArrayFile file = ArrayFile.open(world, path, options)) {
      for (Variable variable : file.variables()) {
        file.readAll(variable, cube, FLOAT32.over(offHeap));
        file.readFloats(variable, cube);
      }
    }
  }

  /** Committed H5Part steps. */
  void steps(Path path) throws IOException {
    Box own = Box.of(firstX, firstX + EDGE - 1, 0, EDGE - 1, 0, EDGE - 1);
    FieldLayout layout = FieldLayout.of(world, own);
    try (var file = H5PartFile.create(world, path, options.replacing().withoutFill())) {
      for (int number = 0; number < STEPS; number++) {
        Step step = file.addStep(number);
        step.writeField("density", layout, FLOAT32.over(offHeap));
        step.writeParticles("x", Slab.of(new double[EDGE]));
        file.commit();
      }
    }
    try (var file = H5PartFile.open(world, path, options)) {
      for (long number : file.steps()) {
        file.step(number).field("density").read(own, FLOAT32.over(offHeap));
      }
    }
  }
}
