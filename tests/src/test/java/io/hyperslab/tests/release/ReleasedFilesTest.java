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
import io.hyperslab.tests.release.Hdf5Specimens.Kind;
import io.hyperslab.tests.support.Shared;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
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
    for (Kind kind : Kind.values()) {
      Hdf5Specimens.write(kind, release.resolve(kind.fileName()));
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

  static List<Path> releasesWithJournals() throws IOException {
    return releases().stream().filter(release -> !release.endsWith("0.1.0")).toList();
  }

  @ParameterizedTest
  @MethodSource("releasesWithJournals")
  void hdf5SpecimensOpenWholeAndGrow(Path release) throws IOException {
    for (Kind kind : Kind.values()) {
      Path path = copy(release, kind.fileName());
      assertThat(Hdf5Specimens.hasLiveJournal(path)).isEqualTo(kind.name().startsWith("KILLED"));
      Hdf5Specimens.verify(kind, path, Hdf5Specimens.RECORDS);
      grow(path);
      Hdf5Specimens.verify(kind, path, Hdf5Specimens.RECORDS + 1);
    }
  }

  /** Before we have opened a killed writer's file, h5py does not see what its journal holds. */
  @ParameterizedTest
  @MethodSource("releasesWithJournals")
  @Tag("reference")
  void h5pyReadsHdf5SpecimensAsStoredAndGrown(Path release) throws IOException {
    var paths = new ArrayList<Path>();
    var expected = new ArrayList<String>();
    for (Kind kind : Kind.values()) {
      paths.add(release.resolve(kind.fileName()));
      expected.add(kind.name().startsWith("KILLED") ? "2 2 2" : "3 3 3");
      paths.add(copy(release, kind.fileName()));
      grow(paths.getLast());
      expected.add("4 4 4");
    }
    String script =
        """
        import h5py, hdf5plugin, numpy, sys
        for path in sys.argv[1:]:
            with h5py.File(path) as f:
                series = [f[name][:] for name in ("zstandard", "lz4", "rounded")]
            for rows in series:
                assert (rows.ravel() == 1 + numpy.arange(rows.size) // 8).all(), path
            print(*map(len, series))
        """;
    assertThat(Tools.python(script, paths).lines()).containsExactlyElementsOf(expected);
  }

  private static void grow(Path path) throws IOException {
    try (var file = ArrayFile.open(path, FileOptions.defaults().writable())) {
      Hdf5Specimens.append(file, Hdf5Specimens.RECORDS);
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
