package io.hyperslab.bench.h5block;

import io.hyperslab.array.FileOptions;
import io.hyperslab.bench.Report;
import io.hyperslab.bench.Settings;
import io.hyperslab.comm.Communicator;
import io.hyperslab.h5.part.FieldLayout;
import io.hyperslab.h5.part.H5PartFile;
import io.hyperslab.hint.Hints;
import io.hyperslab.schema.Encoding;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One rank's timed passes over the field. */
final class H5BlockRun {
  private static final String FIELD = "test";
  private static final long USUAL_STRIPE_BYTES = 1 << 20;

  private final H5BlockWorkload workload;
  private final H5BlockWorkload.Storing storing;
  private final Communicator world;
  private final Settings settings;
  private final TestField field;
  private final List<Path> written = new ArrayList<>();
  private Hints inEffect = Hints.none();
  private long fileBytes;

  H5BlockRun(H5BlockWorkload workload, Communicator world, Settings settings, TestField field) {
    this.workload = workload;
    this.world = world;
    this.settings = settings;
    this.field = field;
    storing = workload.storing();
  }

  private FileOptions options() {
    Hints hints = Hints.none().with("h5_alignment", storing.alignmentBytes());
    long stripeBytes = storing.alignmentBytes() > 0 ? storing.alignmentBytes() : USUAL_STRIPE_BYTES;
    hints =
        switch (storing.access()) {
          case USUAL -> hints;
          case POSIX -> hints.with("storage", "positional");
          case LUSTRE -> hints.with("storage", "aggregated").with("striping_unit", stripeBytes);
        };
    for (var hint : settings.hintValues().entrySet()) {
      hints = hints.with(hint.getKey(), hint.getValue());
    }
    return FileOptions.defaults().withHints(hints);
  }

  private FieldLayout layout() throws IOException {
    Encoding encoding = Encoding.defaults().withDeflate(storing.deflateLevel());
    encoding = storing.shuffles() ? encoding.withShuffle() : encoding;
    encoding = storing.fills() ? encoding : encoding.withoutFill();
    FieldLayout layout = FieldLayout.of(world, field.box()).withEncoding(encoding);
    List<Integer> chunk = storing.chunk();
    return chunk.isEmpty() ? layout : layout.withChunk(chunk.get(0), chunk.get(1), chunk.get(2));
  }

  void write(Path path, Phases phases) throws IOException {
    if (world.rank() == 0) {
      if (Files.isRegularFile(path)) {
        Files.delete(path);
      }
      // As the peer does. Its pages would otherwise be written back during this timing.
      if (!written.isEmpty()) {
        Files.delete(written.getLast());
      }
      written.add(path);
    }
    phases.time(() -> {
      try (H5PartFile file = H5PartFile.create(world, path, options())) {
        FieldLayout layout = layout();
        inEffect = file.arrays().hints();
        phases.mark();
        for (int step = 0; step < workload.steps(); step++) {
          file.addStep(step).writeField(FIELD, layout, field.step(step));
          if (storing.commitsSteps()) {
            file.commit();
          }
        }
        phases.mark();
        if (settings.sync()) {
          file.sync();
        }
      }
    });
    measure(path);
  }

  /** Gives the last file the names of those that were deleted, which held the same values. */
  void restoreNames() throws IOException {
    for (Path path : written.subList(0, Math.max(0, written.size() - 1))) {
      try {
        Files.createLink(path, written.getLast());
      } catch (FileSystemException noHardLinks) {
        Files.copy(written.getLast(), path);
      }
    }
  }

  void read(Path path, Phases phases) throws IOException {
    field.poison();
    phases.time(() -> {
      try (H5PartFile file = H5PartFile.open(world, path, options())) {
        inEffect = file.arrays().hints();
        phases.mark();
        for (int step = 0; step < workload.steps(); step++) {
          file.step(step).field(FIELD).read(field.box(), field.step(step));
        }
        phases.mark();
      }
    });
    field.verify();
    measure(path);
  }

  /** Only rank 0 may look: it goes on to delete the file. */
  private void measure(Path path) throws IOException {
    if (world.rank() == 0) {
      fileBytes = Files.size(path);
    }
  }

  void describe(Report report) {
    report.fact("mode", workload.write() ? "writes " + settings.destination() : "reads");
    report.fact("folder", workload.folder());
    report.fact("ranks along i, j, k", field.grid());
    report.fact("block", workload.block());
    report.fact("chunk", storing.chunk().isEmpty() ? "not set" : storing.chunk());
    report.fact("steps", workload.steps() + (storing.commitsSteps() ? ", each committed" : ""));
    report.fact("fill values", storing.fills() ? "on" : "off");
    report.fact("deflate level", storing.deflateLevel() + (storing.shuffles() ? ", shuffled" : ""));
    report.fact("field bytes", field.totalBytes());
    report.fact("file bytes", fileBytes);
    for (String key : List.of("h5_alignment", "storage", "striping_unit")) {
      report.fact(key, inEffect.get(key).orElse("not set"));
    }
    if (!inEffect.unknown().isEmpty()) {
      report.fact("unknown hints", String.join(", ", inEffect.unknown()));
    }
  }
}
