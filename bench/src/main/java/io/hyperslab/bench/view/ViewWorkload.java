package io.hyperslab.bench.view;

import static io.hyperslab.pack.Primitive.BYTE;

import io.hyperslab.HyperslabException;
import io.hyperslab.bench.Bench;
import io.hyperslab.bench.Report;
import io.hyperslab.bench.Settings;
import io.hyperslab.bench.Timing;
import io.hyperslab.bench.Workload;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Operator;
import io.hyperslab.file.Access;
import io.hyperslab.file.ParallelFile;
import io.hyperslab.file.View;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Ranks interleave blocks in one file through views: each writes 128 MiB collectively, and reads it
 * back.
 *
 * @param file the file to write, which is deleted first
 * @param blockBytes the length of a block
 */
public record ViewWorkload(String file, int blockBytes) implements Workload {
  private static final long RANK_BYTES = 128 << 20;
  private static final int PAGE_BYTES = 4096;

  /** Runs one rank. */
  public static void main(String[] args) throws IOException {
    Bench.rank(args, in -> new ViewWorkload(in.text(), in.number()));
  }

  @Override
  public void run(Communicator world, Settings settings, Report report) throws IOException {
    double mebibytes = RANK_BYTES * world.size() / Timing.MIB;
    byte value = (byte) (world.rank() + 1);
    Path path = Path.of(file);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment data = arena.allocate(RANK_BYTES, PAGE_BYTES).fill(value);
      MemorySegment expectedPage = arena.allocate(PAGE_BYTES).fill(value);
      for (int i = 0; i < settings.repetitions(); i++) {
        if (world.rank() == 0 && Files.isRegularFile(path)) {
          Files.delete(path);
        }
        List<ParallelFile> closed = new ArrayList<>();
        double seconds = Timing.seconds(world, () -> closed.add(pass(world, settings, data, true)));
        report.add("view.write", mebibytes / seconds, "MiB/s");
        data.fill((byte) ~value);
        seconds = Timing.seconds(world, () -> pass(world, settings, data, false));
        report.add("view.read", mebibytes / seconds, "MiB/s");
        verify(data, expectedPage);
        describe(world, settings, closed.getFirst(), report);
      }
    }
  }

  private ParallelFile pass(
      Communicator world, Settings settings, MemorySegment data, boolean writing)
      throws IOException {
    Datatype block = Datatype.contiguous(blockBytes, BYTE);
    Datatype tile = Datatype.resized(0, (long) blockBytes * world.size(), block);
    Access access = writing ? Access.CREATE : Access.READ;
    try (ParallelFile opened = ParallelFile.open(world, Path.of(file), access, settings.hints())) {
      opened.setView(View.of((long) blockBytes * world.rank(), BYTE, tile));
      if (writing) {
        opened.writeAll(Slab.of(data));
      } else {
        opened.readAll(Slab.of(data));
      }
      if (writing && settings.sync()) {
        opened.sync();
      }
      return opened;
    }
  }

  private void verify(MemorySegment data, MemorySegment expectedPage) throws HyperslabException {
    for (long at = 0; at < RANK_BYTES; at += PAGE_BYTES) {
      long wrong = data.asSlice(at, PAGE_BYTES).mismatch(expectedPage);
      if (wrong >= 0) {
        throw new HyperslabException(
            "%s: byte %d of the view reads back wrong".formatted(file, at + wrong));
      }
    }
  }

  private void describe(Communicator world, Settings settings, ParallelFile written, Report report)
      throws IOException {
    report.fact("mode", "collective writes " + settings.destination());
    report.fact("file", file);
    report.fact("block bytes", blockBytes);
    report.fact("file bytes", RANK_BYTES * world.size());
    written.hints().asMap().forEach(report::fact);
    if (!written.hints().unknown().isEmpty()) {
      report.fact("unknown hints", String.join(", ", written.hints().unknown()));
    }
    report.fact("groups", written.aggregation().groups());
    report.fact("peak off-heap bytes", world.allReduce(written.peakOffHeapBytes(), Operator.MAX));
  }
}
