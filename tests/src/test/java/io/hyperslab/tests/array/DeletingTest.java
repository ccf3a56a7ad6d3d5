package io.hyperslab.tests.array;

import static io.hyperslab.pack.Primitive.INT32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.comm.Communicator;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.h5.part.H5PartFile;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Deleting and cutting, and appending over several runs. */
class DeletingTest {
  private static final FileOptions WRITABLE = FileOptions.defaults().writable();
  private static final Schema.Builder BUILDER = Schema.builder();
  private static final Dimension TIME = BUILDER.unlimited("time");
  private static final Variable LEVEL = BUILDER.variable("level", INT32, TIME);
  private static final Variable PACKED =
      BUILDER.variable("packed", INT32, Encoding.defaults().withDeflate(1), TIME);
  private static final Variable FIXED = BUILDER.variable("fixed", INT32, BUILDER.dimension("x", 2));
  private static final Schema SCHEMA =
      BUILDER.fillValue(LEVEL, -1).fillValue(PACKED, -1).attribute(FIXED, "units", "m").build();

  @TempDir Path folder;

  static List<Format> formats() {
    return List.of(Cdf.V1, Cdf.V2, Cdf.V5, NetCdf4.FORMAT, Hdf5.FORMAT);
  }

  private Path threeRuns(Format format) throws IOException {
    Path path = folder.resolve("a");
    for (int value = 1; value <= 3; value++) {
      try (ArrayFile file = ArrayFile.openOrCreate(path, format, SCHEMA)) {
        file.append().set(LEVEL, value).set(PACKED, value).commit();
      }
    }
    return path;
  }

  @ParameterizedTest
  @MethodSource("formats")
  void anAxisWithNoCoordinateKeepsItsNameAndItsRecords(Format format) throws IOException {
    try (ArrayFile file = ArrayFile.open(threeRuns(format))) {
      assertThat(file.readInts(LEVEL)).containsExactly(1, 2, 3);
      assertThat(file.variable("level").dimensions()).containsExactly(TIME);
      assertThat(file.variables()).map(Variable::name).containsExactly("level", "packed", "fixed");
    }
  }

  @ParameterizedTest
  @MethodSource("formats")
  void nothingIsLostBeforeTheCommit(Format format) throws IOException {
    Path path = threeRuns(format);
    for (boolean commits : List.of(false, true)) {
      ArrayFile file = ArrayFile.open(path, WRITABLE);
      file.truncate(TIME, 1);
      file.writeLong(LEVEL, 9, 2);
      file.writeLong(PACKED, 9, 2);
      file.deleteAttribute(FIXED, "units");
      file.delete(FIXED);
      if (commits) {
        file.commit();
      }
      file.abort();
      try (ArrayFile reader = ArrayFile.open(path)) {
        int[] expected = commits ? new int[] {1, -1, 9} : new int[] {1, 2, 3};
        assertThat(reader.readInts(LEVEL)).isEqualTo(expected);
        assertThat(reader.readInts(PACKED)).isEqualTo(expected);
        assertThat(reader.find("fixed").isPresent()).isEqualTo(!commits);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("formats")
  void whatCannotBeDeletedOrCutIsNamed(Format format) throws IOException {
    try (ArrayFile file = ArrayFile.open(threeRuns(format), WRITABLE)) {
      assertThatThrownBy(() -> file.delete(Group.ROOT)).hasMessageContaining("root group");
      assertThatThrownBy(() -> file.delete(new Group("none"))).hasMessageContaining("no group");
      assertThatThrownBy(() -> file.deleteAttribute(LEVEL, "units"))
          .hasMessageContaining("no attribute");
      assertThatThrownBy(() -> file.truncate(file.dimension("x"), 1))
          .hasMessageContaining("only an unlimited");
      assertThatThrownBy(() -> file.truncate(FIXED, Shape.of(1)))
          .hasMessageContaining("only its unlimited");
      file.truncate(TIME, 7);
      file.commit();
      assertThat(file.readInts(LEVEL)).containsExactly(1, 2, 3);
    }
  }

  @Test
  void inPlainHdf5AnAxisMayComeFromAnyGroupOrHaveNoName() throws IOException {
    Path path = folder.resolve("a");
    Schema.Builder schema = Schema.builder();
    Variable named = schema.variable("data/named", INT32, schema.unlimited("axes/time"));
    Variable unnamed = schema.variable("unnamed", INT32, Dimension.anonymousUnlimited());
    for (int value = 1; value <= 3; value++) {
      try (ArrayFile file = ArrayFile.openOrCreate(path, Hdf5.FORMAT, schema.build())) {
        file.append().set(named, value).set(unnamed, value).commit();
      }
    }
    try (ArrayFile file = ArrayFile.open(path, WRITABLE)) {
      assertThat(file.variable("data/named").dimensions()).isEqualTo(named.dimensions());
      assertThat(file.readInts(named)).containsExactly(1, 2, 3).isEqualTo(file.readInts(unnamed));
      assertThatThrownBy(() -> file.delete(file.group("axes")))
          .hasMessageContaining("while '/data/named' has its dimension '/axes/time'");
      file.commit();
    }
  }

  @Test
  void aRestartedRunReplacesItsSteps() throws IOException {
    Path path = folder.resolve("a.h5");
    try (var file = H5PartFile.create(path)) {
      for (int number = 0; number < 3; number++) {
        file.addStep(number).writeParticles("x", Slab.of(new int[] {number, number}));
      }
    }
    try (var file = H5PartFile.open(Communicator.self(), path, WRITABLE)) {
      file.deleteStep(2);
      file.replaceStep(1).writeParticles("y", Slab.of(new int[] {7}));
      file.replaceStep(5);
    }
    try (var file = H5PartFile.open(path)) {
      assertThat(file.steps()).containsExactly(0L, 1L, 5L);
      assertThat(file.step(1).particleProperties()).containsExactly("y");
      assertThat(file.step(0).particleCount("x")).isEqualTo(2);
    }
  }
}
