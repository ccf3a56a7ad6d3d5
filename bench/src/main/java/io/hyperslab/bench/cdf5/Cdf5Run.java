package io.hyperslab.bench.cdf5;

import static io.hyperslab.bench.cdf5.Checkpoint.FIELDS;
import static io.hyperslab.bench.cdf5.Checkpoint.RECORDS;
import static io.hyperslab.bench.cdf5.Checkpoint.SCALARS;
import static io.hyperslab.pack.Primitive.INT32;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.hyperslab.HyperslabException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.Batch;
import io.hyperslab.array.FileOptions;
import io.hyperslab.bench.Report;
import io.hyperslab.bench.Settings;
import io.hyperslab.bench.Timing;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Operator;
import io.hyperslab.hint.Hints;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One rank's buffers, and its timed passes over the checkpoint. */
final class Cdf5Run {
  private static final long PAGE_BYTES = 4096;
  private static final int PATTERN_CELLS = 1 << 18;
  private static final byte POISON = (byte) 0xA5;
  private static final List<String> REPORTED_HINTS =
      List.of("storage", "cb_nodes", "cb_buffer_size", "striping_factor", "striping_unit");

  private final Cdf5Workload options;
  private final Communicator world;
  private final Settings settings;
  private final Report report;
  private final Checkpoint checkpoint;
  private final Path path;
  private final List<MemorySegment> fields = new ArrayList<>();

  /**
   * A stretch of the right values. Filling and checking a cell at a time would set the JIT to work,
   * and it would still hold a core when the timing starts.
   */
  private final MemorySegment pattern;

  /** For each record, where each field is read to; the second needs none for the fixed fields. */
  private final List<List<MemorySegment>> targets = new ArrayList<>();

  Cdf5Run(Cdf5Workload options, Communicator world, Settings settings, Report report, Arena arena) {
    this.options = options;
    this.world = world;
    this.settings = settings;
    this.report = report;
    checkpoint = new Checkpoint(world, options.edge());
    path = Path.of(options.file());
    int[] cells = new int[PATTERN_CELLS];
    Arrays.fill(cells, world.rank());
    pattern = arena.allocateFrom(JAVA_INT, cells);
    fields.addAll(allocate(arena, FIELDS));
    if (options.read()) {
      targets.add(fields);
      targets.add(allocate(arena, FIELDS - Checkpoint.FIXED));
    }
  }

  private List<MemorySegment> allocate(Arena arena, int count) {
    long bytes = checkpoint.cubeBytes();
    MemorySegment whole = arena.allocate(options.carved() ? bytes * count : 0, PAGE_BYTES);
    var buffers = new ArrayList<MemorySegment>();
    for (int i = 0; i < count; i++) {
      buffers.add(
          options.carved() ? whole.asSlice(i * bytes, bytes) : arena.allocate(bytes, PAGE_BYTES));
    }
    return buffers;
  }

  void write() throws IOException {
    int rank = world.rank();
    for (MemorySegment field : fields) {
      for (long at = 0; at < field.byteSize(); at += pattern.byteSize()) {
        MemorySegment.copy(pattern, 0, field, at, patternBytes(field, at));
      }
    }
    if (rank == 0 && Files.isRegularFile(path)) {
      Files.delete(path);
    }
    var closed = new ArrayList<ArrayFile>();
    double seconds = Timing.seconds(world, () -> closed.add(writeFile()));
    report.add("cdf5.write", checkpoint.fieldBytes() / Timing.MIB / seconds, "MiB/s");
    describe(closed.getFirst(), seconds);
  }

  private ArrayFile writeFile() throws IOException {
    FileOptions create = FileOptions.defaults().withHints(settings.hints()).withoutFill();
    try (ArrayFile file = ArrayFile.create(world, path, Cdf.V5, checkpoint.schema(), create)) {
      Batch batch = file.batch();
      for (int i = 0; world.rank() == 0 && i < SCALARS; i++) {
        Variable scalar = file.variable(Checkpoint.scalarName(i));
        post(batch, scalar, Shape.of().whole(), Slab.of(new int[] {i}));
      }
      for (int record = 0; record < RECORDS; record++) {
        for (int field = Checkpoint.firstField(record); field < FIELDS; field++) {
          Variable variable = file.variable(Checkpoint.fieldName(field));
          post(batch, variable, checkpoint.region(field, record), INT32.over(fields.get(field)));
        }
        batch.completeAll();
      }
      if (settings.sync()) {
        file.sync();
      }
      return file;
    }
  }

  private void post(Batch batch, Variable variable, Region region, Slab source) throws IOException {
    if (options.buffered()) {
      batch.writeCopy(variable, region, source);
    } else {
      batch.write(variable, region, source);
    }
  }

  void readBack() throws IOException {
    targets.forEach(buffers -> buffers.forEach(buffer -> buffer.fill(POISON)));
    double seconds = Timing.seconds(world, this::readFile);
    report.add("cdf5.read", checkpoint.fieldBytes() / Timing.MIB / seconds, "MiB/s");
    for (int record = 0; record < RECORDS; record++) {
      for (int field = Checkpoint.firstField(record); field < FIELDS; field++) {
        verify(field, record);
      }
    }
    try (ArrayFile file = ArrayFile.open(world, path)) {
      for (int i = 0; i < SCALARS; i++) {
        long found = file.readLong(file.variable(Checkpoint.scalarName(i)));
        if (found != i) {
          throw new HyperslabException(Checkpoint.scalarName(i) + " reads back as " + found);
        }
      }
    }
  }

  private void readFile() throws IOException {
    FileOptions open = FileOptions.defaults().withHints(settings.hints());
    try (ArrayFile file = ArrayFile.open(world, path, open)) {
      Batch batch = file.batch();
      for (int record = 0; record < RECORDS; record++) {
        for (int field = Checkpoint.firstField(record); field < FIELDS; field++) {
          Variable variable = file.variable(Checkpoint.fieldName(field));
          batch.read(variable, checkpoint.region(field, record), INT32.over(target(field, record)));
        }
        batch.completeAll();
      }
    }
  }

  private MemorySegment target(int field, int record) {
    return targets.get(record).get(field - Checkpoint.firstField(record));
  }

  private void verify(int field, int record) throws HyperslabException {
    MemorySegment values = target(field, record);
    for (long at = 0; at < values.byteSize(); at += pattern.byteSize()) {
      long bytes = patternBytes(values, at);
      long wrong = MemorySegment.mismatch(values, at, at + bytes, pattern, 0, bytes);
      if (wrong >= 0) {
        long cell = (at + wrong) / Integer.BYTES;
        throw new HyperslabException(
            "%s, record %s: cell %s of rank %s reads back as %s"
                .formatted(
                    Checkpoint.fieldName(field),
                    record,
                    cell,
                    world.rank(),
                    values.getAtIndex(JAVA_INT, cell)));
      }
    }
  }

  private long patternBytes(MemorySegment field, long at) {
    return Math.min(pattern.byteSize(), field.byteSize() - at);
  }

  private void describe(ArrayFile file, double seconds) throws IOException {
    if (file.offHeapBytes() != 0) {
      throw new HyperslabException(
          "the library still holds " + file.offHeapBytes() + " bytes off the heap after close");
    }
    report.fact(
        "mode",
        (options.buffered() ? "buffered" : "non-blocking")
            + " writes from "
            + (options.carved() ? "one allocation, " : "separate buffers, ")
            + settings.destination());
    report.fact("file", path);
    report.fact("local size", checkpoint.local() + " ints a field");
    report.fact("global size", checkpoint.global() + " ints a field");
    report.fact("header bytes", file.headerBytes());
    // The header's record count is written a second time, by the commit.
    long metadataBytes = file.headerBytes() + Long.BYTES;
    report.fact(
        "bytes expected", checkpoint.fieldBytes() + SCALARS * Integer.BYTES + metadataBytes);
    report.fact("bytes counted", world.allReduce(file.bytesWritten(), Operator.SUM));
    Hints hints = file.hints();
    REPORTED_HINTS.forEach(key -> report.fact(key, hints.get(key).orElse("not set")));
    if (!hints.unknown().isEmpty()) {
      report.fact("unknown hints", String.join(", ", hints.unknown()));
    }
    report.fact("peak off-heap bytes", world.allReduce(file.peakOffHeapBytes(), Operator.MAX));
    report.fact("seconds, last write", seconds);
  }
}
