package io.hyperslab.tests.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.RangeException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.array.NextRecord;
import io.hyperslab.comm.Communicator;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.model.FileModel.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.LongStream;

/** One rank of a seeded program that catches every error and goes on. Each rank keeps the model. */
final class RandomProgram {
  private static final int COLUMNS = 6;

  private final Communicator world;
  private final Attempts attempts;
  private final Path path;
  private final Format format;
  private final FileOptions options;
  private final Random random;
  private final Schema.Builder first = Schema.builder();
  private final Dimension time = first.unlimited("time");
  private final Dimension fixed = first.dimension("y", FileModel.FIXED_ROWS);
  private final Dimension across = first.dimension("x", COLUMNS);
  private FileModel live = new FileModel();

  /**
   * What the file may hold if the writer stopped now: more than one state after a failed commit.
   */
  private List<FileModel> committed = new ArrayList<>();

  private ArrayFile file;
  private int names;
  private long values;

  RandomProgram(
      Communicator world,
      Attempts attempts,
      Path path,
      Format format,
      FileOptions options,
      long seed) {
    this.world = world;
    this.attempts = attempts;
    this.path = path;
    this.format = format;
    this.options = options;
    random = new Random(new SplittableRandom(seed).nextLong());
  }

  void run(int steps) throws IOException {
    Table logged = newTable(first, true, "time");
    live.tables.put(logged.variable().path(), logged);
    committed.add(live.copy());
    open();
    for (int step = 0; step < steps; step++) {
      switch (random.nextInt(14)) {
        case 0, 1 -> define();
        case 2 -> setAttribute();
        case 3, 4, 5 -> writeTogether();
        case 6 -> writeFromThreads();
        case 7, 8 -> append();
        case 9 -> misuse();
        case 10 -> attempts.succeed("read", () -> live.requireHeldBy(file));
        case 11, 12 -> commit();
        default -> reopen(random.nextBoolean());
      }
    }
    commit();
    reopen(false);
    attempts.succeed("abort", file::abort);
  }

  private Table newTable(Schema.Builder schema, boolean records, String coordinate) {
    Primitive type =
        List.of(Primitive.INT16, Primitive.INT32, Primitive.FLOAT64).get(random.nextInt(3));
    boolean narrow = random.nextInt(3) == 0;
    Dimension rows = records ? time : fixed;
    int chunkRows = 1 + random.nextInt(3);
    Shape chunk =
        narrow ? Shape.of(chunkRows) : Shape.of(chunkRows, random.nextBoolean() ? 2 : COLUMNS);
    Encoding chunked = Encoding.defaults().withChunk(chunk);
    Encoding encoding =
        List.of(Encoding.defaults(), chunked, chunked, chunked.withDeflate(1))
            .get(random.nextInt(4));
    String name =
        narrow && !coordinate.isEmpty() && random.nextBoolean() ? coordinate : "v" + names++;
    Variable variable =
        narrow
            ? schema.variable(name, type, encoding, rows)
            : schema.variable(name, type, encoding, rows, across);
    long fill = -1 - random.nextInt(9);
    if (type == Primitive.INT16 && random.nextBoolean()) {
      fill = format == Hdf5.FORMAT ? 0 : -32767;
    } else {
      schema.fillValue(variable, fill);
    }
    return new Table(variable, fill, narrow ? 1 : COLUMNS);
  }

  private void define() throws IOException {
    var addition = Schema.builder();
    Table table = newTable(addition, random.nextBoolean(), "");
    if (attempts.succeed("define " + table, () -> file.define(addition.build()))) {
      live.tables.put(table.variable().path(), table);
    }
  }

  private void setAttribute() throws IOException {
    var attribute =
        Attribute.of(
            "a" + random.nextInt(3), "x".repeat(1 + random.nextInt(1 << random.nextInt(13))));
    if (attempts.succeed("set " + attribute.name(), () -> file.define(Group.ROOT, attribute))) {
      live.attributes.put(attribute.name(), attribute);
    }
  }

  /** Rows of new values, of which each rank has a band of columns. */
  private record Rows(Table table, long row, int count, long firstValue) {
    long value(long inRow, long column) {
      return firstValue + (inRow - row) * table.columns() + column;
    }

    Region region(long from, long rows, Communicator world) {
      Region band = Shape.of(table.columns()).block(Shape.of(world.size()), world.rank());
      return table.region(from, rows, band.start(0), band.count(0));
    }

    Slab values(Region region) {
      boolean wide = region.rank() > 1;
      long width = wide ? region.count(1) : 1;
      return Slab.of(
          LongStream.range(0, region.elementCount())
              .map(i -> value(region.start(0) + i / width, wide ? region.start(1) + i % width : 0))
              .toArray());
    }
  }

  private Rows rows(Table table, long row, int count) {
    var rows = new Rows(table, row, count, values + 1);
    values += (long) count * table.columns();
    return rows;
  }

  private void note(Rows rows, boolean written) {
    for (long row = rows.row; row < rows.row + rows.count; row++) {
      for (int column = 0; column < rows.table.columns(); column++) {
        live.store(rows.table, row, column, rows.value(row, column), written);
        for (FileModel model : committed) {
          model.overwrite(rows.table, row, column, rows.value(row, column));
        }
      }
    }
  }

  private Table anyTable() {
    return List.copyOf(live.tables.values()).get(random.nextInt(live.tables.size()));
  }

  private void writeTogether() throws IOException {
    Table table = anyTable();
    long row =
        table.hasRecords()
            ? Math.max(0, live.mostRecords + random.nextInt(4) - 2)
            : random.nextInt(2);
    Rows rows = rows(table, row, 1 + random.nextInt(table.hasRecords() ? 3 : 2));
    Region mine = rows.region(row, rows.count, world);
    note(
        rows,
        attempts.succeed(
            "write " + rows, () -> file.writeAll(table.variable(), mine, rows.values(mine))));
  }

  /** Several ranks can write alone only what has its place already. */
  private void writeFromThreads() throws IOException {
    Table table = anyTable();
    Rows rows = rows(table, table.hasRecords() ? Math.max(0, live.mostRecords - 1) : 0, 3);
    if (world.size() > 1 && table.variable().encoding().deflateLevel().isPresent()) {
      return;
    }
    if (world.size() > 1 && table.hasRecords()) {
      long[] lengths = table.region(0, rows.row + rows.count, 0, table.columns()).shape().lengths();
      boolean extended =
          attempts.succeed("extend", () -> file.extend(table.variable(), Shape.of(lengths)));
      live.grow(lengths[0], extended);
      if (!extended) {
        return;
      }
    }
    note(rows, attempts.succeed("write from threads " + rows, () -> writeEachRowInAThread(rows)));
  }

  private void writeEachRowInAThread(Rows rows) throws IOException {
    var tasks = new ArrayList<FutureTask<Region>>();
    for (long row = rows.row; row < rows.row + rows.count; row++) {
      Region mine = rows.region(row, 1, world);
      tasks.add(
          new FutureTask<>(() -> {
            file.write(rows.table.variable(), mine, rows.values(mine));
            return mine;
          }));
      new Thread(tasks.getLast()).start();
    }
    IOException failure = null;
    for (FutureTask<Region> task : tasks) {
      try {
        task.get();
      } catch (ExecutionException | InterruptedException e) {
        if (!(e.getCause() instanceof IOException cause)) {
          throw new AssertionError(e);
        }
        failure = cause;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  private void append() throws IOException {
    if (live.leastRecords < live.mostRecords) {
      commit(); // Tells whether a failed call added its records.
    }
    NextRecord next = file.append();
    assertThat(next.index()).as("the next record").isBetween(live.leastRecords, live.mostRecords);
    var all = new ArrayList<Rows>();
    for (Table table : live.tables.values()) {
      if (table.hasRecords() && (all.isEmpty() || random.nextBoolean())) {
        all.add(rows(table, next.index(), 1));
        Region whole = table.region(next.index(), 1, 0, table.columns());
        if (world.rank() == all.size() % world.size()) {
          next.set(table.variable(), all.getLast().values(whole));
        }
      }
    }
    boolean done = attempts.succeed("append " + all, next::commit);
    all.forEach(rows -> note(rows, done));
    settle(done);
  }

  /** Calls that are refused change nothing. */
  private void misuse() throws IOException {
    Table table = anyTable();
    Region far = table.region(live.mostRecords + FileModel.FIXED_ROWS, 1, 0, 1);
    assertThatThrownBy(() -> file.variable("missing")).isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> file.readLongs(table.variable(), far))
        .isInstanceOf(IndexOutOfBoundsException.class);
    if (random.nextBoolean()
        && table.variable().type().primitive().orElseThrow() != Primitive.FLOAT64) {
      Region cell = table.hasRecords() ? far : table.region(0, 1, 0, 1);
      attempts.succeed(
          "write out of range",
          () -> {
            try {
              file.writeAll(table.variable(), cell, Slab.of(new double[] {1e30}));
              throw new AssertionError("1e30 was taken for an integer");
            } catch (RangeException refused) {
              assertThat(refused).hasMessageContaining("does not fit");
            }
          });
      commit();
    }
  }

  private void commit() throws IOException {
    boolean sync = random.nextInt(4) == 0;
    settle(attempts.succeed(sync ? "sync" : "commit", sync ? file::sync : file::commit));
  }

  private void settle(boolean isCommitted) {
    if (isCommitted) {
      committed = new ArrayList<>();
    }
    committed.add(live.copy());
  }

  private void reopen(boolean abort) throws IOException {
    if (abort) {
      attempts.succeed("abort", file::abort);
    } else {
      settle(attempts.succeed("close", file::close));
    }
    open();
  }

  private void open() throws IOException {
    Attempts.Calls opening =
        () -> file = ArrayFile.openOrCreate(world, path, format, first.build(), options);
    assertThat(attempts.succeed("open", opening) || attempts.succeed("open", opening)).isTrue();
    var found = new ArrayList<FileModel>();
    Attempts.Calls reading = () -> found.add(FileModel.matching(committed, file));
    assertThat(attempts.succeed("read", reading) || attempts.succeed("read", reading)).isTrue();
    live = found.getLast();
    committed = new ArrayList<>(List.of(live.copy()));
  }
}
