package io.hyperslab.h5.part;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.array.FileOptions;
import io.hyperslab.comm.Ranks;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParticlesTest {
  @Test
  void aStepsPropertiesHaveOneLength(@TempDir Path folder) throws IOException {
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
}
