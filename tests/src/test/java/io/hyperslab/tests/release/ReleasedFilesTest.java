package io.hyperslab.tests.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.aeron.Launcher;
import io.hyperslab.aeron.Trace;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Job;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.h5.part.Box;
import io.hyperslab.h5.part.FieldLayout;
import io.hyperslab.h5.part.H5PartFile;
import io.hyperslab.h5.part.Step;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Format;
import io.hyperslab.tests.support.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Reads, and adds to, the files that every release has stored in tests/released. */
class ReleasedFilesTest {
  private static final List<Format> FORMATS =
      List.of(Cdf.V1, Cdf.V2, Cdf.V5, Hdf5.FORMAT, NetCdf4.FORMAT);
  private static final Box BOX = Box.of(0, 1, 0, 1, 0, 0);
  private static final float[] FIELD = {1, 2, 3, 4};
  private static final long[] PARTICLES = {7, 8, 9};

  @TempDir Path folder;

  /** Stores this release's files in the new folder that the argument names. */
  public static void main(String[] args) throws IOException {
    Path release = Files.createDirectories(Path.of(args[0]));
    for (Format format : FORMATS) {
      Specimen.write(release.resolve(format.id() + ".bin"), format);
    }
    try (var file = H5PartFile.create(release.resolve("h5part.bin"))) {
      addStep(file, 0);
    }
    Launcher.ranks(2).withTrace(release.resolve("trace")).run(Traced.class.getName(), List.of());
  }

  /** The job whose trace is stored. */
  static final class Traced {
    public static void main(String[] args) throws IOException {
      try (Job job = Job.join()) {
        job.world().barrier();
      }
    }
  }

  static List<Path> releases() throws IOException {
    try (Stream<Path> folders = Files.list(Shared.project().resolve("tests/released"))) {
      return folders.sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("releases")
  void arrayFilesOpenWholeAndGrow(Path release) throws IOException {
    for (Format format : FORMATS) {
      Path path = copy(release, format.id() + ".bin");
      Specimen.verify(path, 3);
      try (var file = ArrayFile.open(path, FileOptions.defaults().writable())) {
        assertThat(file.format()).isEqualTo(format);
        Specimen.append(file, 3);
      }
      Specimen.verify(path, 4);
    }
  }

  @ParameterizedTest
  @MethodSource("releases")
  void h5partFileOpensWholeAndGrows(Path release) throws IOException {
    Path path = copy(release, "h5part.bin");
    try (var file = H5PartFile.open(Communicator.self(), path, FileOptions.defaults().writable())) {
      addStep(file, 1);
    }
    try (var file = H5PartFile.open(path)) {
      assertThat(file.steps()).containsExactly(0L, 1L);
      for (long number : file.steps()) {
        var field = new float[FIELD.length];
        var particles = new long[PARTICLES.length];
        Step step = file.step(number);
        step.field("density").read(BOX, Slab.of(field));
        step.readParticles("id", step.particleShare("id"), Slab.of(particles));
        assertThat(field).isEqualTo(FIELD);
        assertThat(particles).isEqualTo(PARTICLES);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("releases")
  void traceOpens(Path release) throws IOException {
    var summary = new StringBuilder();
    Trace.read(release.resolve("trace")).summary(summary);
    assertThat(summary).contains("barrier", "rank 1");
  }

  private static void addStep(H5PartFile file, long number) throws IOException {
    Step step = file.addStep(number);
    step.writeField("density", FieldLayout.of(BOX), Slab.of(FIELD));
    step.writeParticles("id", Slab.of(PARTICLES));
  }

  private Path copy(Path release, String name) throws IOException {
    return Files.copy(release.resolve(name), folder.resolve(name));
  }
}
