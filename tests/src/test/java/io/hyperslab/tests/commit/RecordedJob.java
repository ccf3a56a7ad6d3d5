package io.hyperslab.tests.commit;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Ranks;
import io.hyperslab.schema.Format;
import io.hyperslab.tests.support.disk.DiskHistory;
import io.hyperslab.tests.support.disk.SimulatedDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A seeded job of commits, aborts and reopenings on a simulated disk, and what each one left. */
final class RecordedJob {
  static final String NAME = "file";

  /** A commit, and the instants between which its call ran. */
  private record Mark(int start, int end, Picture picture) {}

  private final Path real;
  private final SimulatedDisk disk;
  private final List<Mark> marks = new ArrayList<>();

  private RecordedJob(Path folder) throws IOException {
    real = folder.resolve(NAME);
    disk = new SimulatedDisk(folder);
  }

  /** Changes the folder's file, or else a new one of this format. Every commit is durable. */
  static RecordedJob run(Path folder, Format format, int rankCount, long seed, int steps)
      throws IOException {
    var job = new RecordedJob(folder);
    boolean isNew = !Files.exists(job.real);
    Ranks.threads(rankCount).run(world -> job.run(world, isNew ? format : null, seed, steps));
    return job;
  }

  private void run(Communicator world, Format created, long seed, int steps) throws IOException {
    var changes = new RandomChanges(world, seed);
    var random = new Random(~seed);
    Path path = disk.path(NAME);
    if (created != null) {
      try (var file =
          ArrayFile.create(
              world, path, created, RandomChanges.schema(created), SimulatedDisk.OPTIONS)) {
        file.sync();
      }
    }
    mark(world, instant(world));
    for (int step = 0; step < steps; ) {
      try (var file = ArrayFile.open(world, path, SimulatedDisk.OPTIONS.writable())) {
        file.sync();
        for (int left = 1 + random.nextInt(8); left > 0; left--, step++) {
          changes.make(file);
          Picture own = world.rank() == 0 && world.size() == 1 ? Picture.of(file) : null;
          int start = instant(world);
          file.commit();
          mark(world, start);
          if (own != null) {
            assertThat(marks.getLast().picture().values()).isEqualTo(own.values());
          }
        }
        if (random.nextBoolean()) {
          changes.make(file);
          file.abort();
        }
      }
    }
  }

  private int instant(Communicator world) throws IOException {
    world.barrier();
    int now = disk.now();
    world.barrier();
    return now;
  }

  private void mark(Communicator world, int start) throws IOException {
    int end = instant(world);
    if (world.rank() == 0) {
      marks.add(new Mark(start, end, Picture.of(real)));
    }
    world.barrier();
  }

  DiskHistory history() {
    return disk.history();
  }

  /** Returns the first instant at which the file is on the disk. */
  int first() {
    return marks.getFirst().end();
  }

  int last() {
    return disk.now();
  }

  /** Returns the latest whole commit at an instant, and then the one under way, if any. */
  List<Picture> allowedAt(int instant) {
    var allowed = new ArrayList<Picture>();
    for (Mark mark : marks) {
      if (mark.end() <= instant) {
        allowed.clear();
      }
      if (mark.end() <= instant || mark.start() < instant) {
        allowed.add(mark.picture());
      }
    }
    return allowed;
  }
}
