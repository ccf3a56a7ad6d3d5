package io.hyperslab.h5.part;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.array.FileOptions;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Ranks;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Naming, adding and refusing steps and what they hold. */
class StepsTest {
  @TempDir Path folder;

  @Test
  void aStepsPropertiesHaveOneLength() throws IOException {
    Ranks.threads(2)
        .run(world -> {
          try (H5PartFile file =
              H5PartFile.create(world, folder.resolve("beam.h5"), FileOptions.defaults())) {
            Step step = file.addStep(0);
            step.writeParticles("x", Slab.of(new double[2]));
            assertThatThrownBy(
                    () -> step.writeParticles("y", Slab.of(new double[2 + world.rank()])))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("has 5 particles, but 'x' in the same step has 4");
            file.addStep(1).writeParticles("y", Slab.of(new double[3]));
            assertThat(step.particleProperties()).containsExactly("x");
            file.commit();
          }
        });
  }

  @Test
  void namesStepsAndAddsToAReopenedFile() throws IOException {
    Path path = folder.resolve("a.h5");
    H5PartFile.create(path).close();
    for (int number = 7; number < 9; number++) {
      try (H5PartFile file =
          H5PartFile.open(Communicator.self(), path, FileOptions.defaults().writable())) {
        file.nameSteps("Frame", 3);
        file.addStep(number).writeParticles("id", Slab.of(new long[] {1, 2}));
        file.addStep(7).writeParticles("id", Slab.of(new long[] {number, 0}));
        assertThatThrownBy(() -> file.step(7).writeParticles("id", Slab.of(new long[1])))
            .hasMessageContaining("already holds 2 particles, not 1");
      }
    }
    try (H5PartFile file = H5PartFile.open(path)) {
      assertThat(file.steps()).isEmpty();
      assertThat(file.arrays().readLongs(file.arrays().variable("Frame#007/id")))
          .containsExactly(8, 0);
      file.nameSteps("Frame", 3);
      assertThat(file.steps()).containsExactly(7L, 8L);
    }
  }

  @Test
  void oneRanksMistakeReachesAll() throws IOException {
    Ranks.threads(2)
        .run(world -> {
          FieldLayout layout =
              FieldLayout.of(world, world.rank() == 0 ? Box.EMPTY : Box.of(0, 1, 0, 0, 0, 0));
          H5PartFile file =
              H5PartFile.create(world, folder.resolve("a.h5"), FileOptions.defaults());
          Step step = file.addStep(0);
          assertThatThrownBy(() -> step.writeField("f", layout, Slab.of(new int[0])))
              .hasMessageContaining("has 0 values, but the box i 0..1, j 0..0, k 0..0 has 2 cells");
          Slab right = Slab.of(new int[2 * world.rank()]);
          assertThatThrownBy(() -> step.writeField("f" + world.rank(), layout, right))
              .hasMessageContaining("rank 1 has group /Step#0/Block/f1");
          step.writeField("f", layout, right);
          assertThatThrownBy(() -> step.writeField("f", layout, right))
              .hasMessageContaining("already exists");
          file.abort();
        });
  }

  @Test
  void tenTimesTheCommittedStepsTakeAtMostTwelveTimesTheSpace() throws IOException {
    Path path = folder.resolve("a.h5");
    FieldLayout layout = FieldLayout.of(Box.of(0, 3, 0, 3, 0, 3));
    long thousandBytes = 0;
    try (H5PartFile file = H5PartFile.create(path)) {
      for (int step = 1; step <= 10_000; step++) {
        file.addStep(step).writeField("test", layout, Slab.of(new float[64]));
        file.commit();
        thousandBytes = step == 1000 ? Files.size(path) : thousandBytes;
      }
    }
    assertThat(Files.size(path)).isLessThanOrEqualTo(12 * thousandBytes);
    try (H5PartFile file = H5PartFile.open(path)) {
      assertThat(file.steps()).hasSize(10_000);
    }
  }
}
