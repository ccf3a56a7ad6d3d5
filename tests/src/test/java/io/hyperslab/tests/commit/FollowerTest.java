package io.hyperslab.tests.commit;

import static io.hyperslab.pack.Primitive.INT32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.StaleReaderException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.array.NextRecord;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Operator;
import io.hyperslab.comm.Ranks;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.disk.SimulatedDisk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A reader beside a writer sees exactly one commit, or says that it no longer can. */
class FollowerTest {
  private static final int VARIABLES = 200;
  private static final Encoding DEFLATED = Encoding.defaults().withDeflate(1);

  @TempDir Path folder;

  static List<Format> formats() {
    return List.of(Cdf.V5, Hdf5.FORMAT, NetCdf4.FORMAT);
  }

  static List<Format> hdf5Formats() {
    return List.of(Hdf5.FORMAT, NetCdf4.FORMAT);
  }

  private static Schema logger(Format format, int count) {
    Schema.Builder schema = Schema.builder();
    Dimension time = schema.unlimited("time");
    for (int i = 0; i < count; i++) {
      Encoding encoding = (i % 4 == 0 ? DEFLATED : Encoding.defaults()).withChunk(Shape.of(16));
      schema.variable(
          "v" + i, INT32, RandomChanges.isHdf5(format) ? encoding : Encoding.defaults(), time);
    }
    return schema.build();
  }

  private static void log(ArrayFile file, List<Variable> variables) throws IOException {
    NextRecord record = file.append();
    for (Variable variable : variables) {
      record.set(variable, (int) record.index());
    }
    record.commit();
  }

  @ParameterizedTest
  @MethodSource("formats")
  void neverSeesPartOfACommitOfTwoHundredVariables(Format format) throws Exception {
    Path path = folder.resolve("a");
    Schema schema = logger(format, VARIABLES);
    var stop = new AtomicBoolean();
    try (ArrayFile file = ArrayFile.create(path, format, schema);
        ArrayFile reader = ArrayFile.open(path);
        var threads = Executors.newSingleThreadExecutor()) {
      Future<?> writer =
          threads.submit(() -> {
            while (!stop.get()) {
              log(file, schema.variables());
            }
            return null;
          });
      try {
        for (var seen = new HashSet<Long>(); seen.size() < 25 && !writer.isDone(); ) {
          reader.refresh();
          long count = reader.shape(schema.variables().getFirst()).length(0);
          Region latest = Region.at(Math.max(0, count - 3)).sized(Math.min(count, 3));
          int[] expected = IntStream.range((int) latest.start(0), (int) count).toArray();
          for (Variable variable : schema.variables()) {
            assertThat(reader.shape(variable)).isEqualTo(Shape.of(count));
            assertThat(reader.readInts(variable, latest)).isEqualTo(expected);
          }
          seen.add(count);
        }
      } finally {
        stop.set(true);
      }
      writer.get();
    }
  }

  /** A reader opens before each write of a job, and looks only after the next commit. */
  @ParameterizedTest
  @MethodSource("hdf5Formats")
  void keepsTheCommitThatItOpened(Format format) throws IOException {
    Path path = folder.resolve("a");
    var disk = new SimulatedDisk(folder);
    var changes = new RandomChanges(Communicator.self(), 5);
    var readers = new ArrayList<ArrayFile>();
    try (ArrayFile file =
        ArrayFile.create(
            disk.path("a"), format, RandomChanges.schema(format), SimulatedDisk.OPTIONS)) {
      for (int round = 0; round < 6; round++) {
        Picture before = Picture.of(path);
        changes.make(file);
        disk.before(call -> {
          if (call.kind() == SimulatedDisk.Kind.WRITE) {
            readers.add(ArrayFile.open(path));
          }
        });
        file.commit();
        disk.before(_ -> {});
        Picture after = Picture.of(path);
        changes.make(file);
        file.commit();
        var seen = new ArrayList<Picture>();
        while (!readers.isEmpty()) {
          try (ArrayFile reader = readers.removeFirst()) {
            seen.add(Picture.of(reader));
          }
        }
        assertThat(seen.stream().distinct().toList()).isIn(List.of(before, after), List.of());
      }
    }
  }

  /** The writer runs on between any two of the reader's own reads. */
  @ParameterizedTest
  @MethodSource("hdf5Formats")
  void seesOneCommitWhereverTheWriterCutsIn(Format format) throws IOException {
    Path path = folder.resolve("a");
    var random = new Random(3);
    var changes = new RandomChanges(Communicator.self(), 6);
    int whole = 0;
    try (ArrayFile file = ArrayFile.create(path, format, RandomChanges.schema(format))) {
      var disk = new SimulatedDisk(folder);
      for (int round = 0; round < 30; round++) {
        var commits = new ArrayList<>(List.of(Picture.of(path)));
        int odds = 10 << random.nextInt(6);
        disk.before(_ -> {
          if (commits.size() < 3 && random.nextInt(odds) == 0) {
            changes.make(file);
            file.commit();
            commits.add(Picture.of(path));
          }
        });
        try (ArrayFile reader = ArrayFile.open(disk.path("a"), SimulatedDisk.OPTIONS)) {
          assertThat(commits).contains(Picture.of(reader));
          whole += commits.size() > 1 ? 1 : 0;
        }
      }
    }
    assertThat(whole).isGreaterThan(15);
  }

  @ParameterizedTest
  @MethodSource("hdf5Formats")
  void neverFallsBehindALogger(Format format) throws IOException {
    Path path = folder.resolve("a");
    Schema schema = logger(format, 12);
    try (ArrayFile file = ArrayFile.create(path, format, schema)) {
      for (int i = 0; i < 40; i++) {
        log(file, schema.variables());
      }
      try (ArrayFile asked = ArrayFile.open(path);
          ArrayFile idle = ArrayFile.open(path)) {
        assertThat(asked.shape(asked.variable("v0"))).isEqualTo(Shape.of(40));
        for (int i = 0; i < 600; i++) {
          log(file, schema.variables());
        }
        for (Variable variable : asked.variables()) {
          assertThat(asked.readInts(variable)).isEqualTo(IntStream.range(0, 40).toArray());
          assertThat(asked.attributes(variable)).isEmpty();
        }
        int[] all = IntStream.range(0, (int) idle.shape(idle.variable("v0")).length(0)).toArray();
        for (Variable variable : idle.variables()) {
          assertThat(idle.readInts(variable)).isEqualTo(all);
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("formats")
  void ranksTakeTheSameCommit(Format format) throws IOException {
    Schema schema = logger(format, 2);
    try (ArrayFile file = ArrayFile.create(folder.resolve("a"), format, schema)) {
      var disk = new SimulatedDisk(folder);
      var random = new Random(4);
      disk.before(_ -> {
        synchronized (random) {
          if (random.nextInt(8) == 0) {
            log(file, schema.variables());
          }
        }
      });
      Ranks.threads(3)
          .run(world -> {
            try (var reader = ArrayFile.open(world, disk.path("a"), SimulatedDisk.OPTIONS)) {
              for (int round = 0; round < 5; round++, reader.refresh()) {
                long count = reader.recordCount();
                assertThat(world.allReduce(count, Operator.MAX)).isEqualTo(count);
              }
              assertThat(reader.recordCount()).isPositive();
            }
          });
    }
  }

  @Test
  void neverTakesANewVariablesValuesForADeletedOnes() throws IOException {
    Path path = folder.resolve("a");
    Schema.Builder schema = Schema.builder();
    Variable field = schema.variable("field", INT32, Encoding.defaults(), Shape.of(100_000));
    try (ArrayFile file = ArrayFile.create(path, Hdf5.FORMAT, schema.build());
        ArrayFile reader = ArrayFile.open(path)) {
      assertThat(reader.readLong(field, 5)).isZero();
      for (int commit = 1; commit <= 8; commit++) {
        file.delete(field);
        file.define(schema.build());
        file.writeLong(field, commit, 5);
        file.commit();
      }
      assertThatThrownBy(() -> reader.readLong(field, 5)).isInstanceOf(StaleReaderException.class);
    }
  }

  @Test
  void saysSoOnceItsSpaceHasBeenReused() throws IOException {
    Path path = folder.resolve("a");
    Schema.Builder schema = Schema.builder();
    Variable state = schema.variable("state", INT32, DEFLATED, Shape.of(3000));
    var random = new Random(1);
    int[] first = random.ints(3000).toArray();
    try (ArrayFile file = ArrayFile.create(path, Hdf5.FORMAT, schema.build())) {
      file.write(state, Shape.of(3000).whole(), first);
      file.commit();
      FileOptions uncached = FileOptions.defaults().withHint("h5_chunk_cache_size", "0");
      try (ArrayFile reader = ArrayFile.open(path, uncached)) {
        int[] latest = first;
        for (int commit = 0; commit < 25; commit++) {
          if (commit <= 3) {
            assertThat(reader.readInts(state)).isEqualTo(first);
          }
          // These chunks are as long as the first, so only the reader's own check can tell.
          latest = random.ints(3000).toArray();
          file.write(state, Shape.of(3000).whole(), latest);
          file.define(Group.ROOT, Attribute.of("commit", commit));
          file.commit();
        }
        assertThatThrownBy(() -> reader.readInts(state))
            .isInstanceOf(StaleReaderException.class)
            .hasMessageContaining("25 commits behind")
            .hasMessageContaining("call refresh");
        reader.refresh();
        assertThat(reader.readInts(state)).isEqualTo(latest);
      }
    }
  }
}
