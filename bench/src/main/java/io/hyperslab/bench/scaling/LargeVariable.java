package io.hyperslab.bench.scaling;

import static io.hyperslab.pack.Primitive.INT64;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.bench.Report;
import io.hyperslab.bench.Timing;
import io.hyperslab.pack.Region;
import io.hyperslab.schema.Schema;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * One variable that may be far larger than memory, passed through a small buffer. Each element
 * holds its index plus one, so making and checking the values is part of the time.
 */
final class LargeVariable implements Trial {
  private static final long ELEMENTS_PER_MIB = (1 << 20) / Long.BYTES;
  private static final long BLOCK_ELEMENTS = 16 * ELEMENTS_PER_MIB;

  private final ScalingRun site;
  private final long length;
  private long matches;
  private long expected;

  LargeVariable(ScalingRun site, long mebibytes) {
    this.site = site;
    length = mebibytes * ELEMENTS_PER_MIB;
  }

  void measure(Report report) throws IOException {
    ScalingRun.Seconds seconds = site.time(this);
    double mebibytes = length * Long.BYTES / Timing.MIB;
    report.add("large.write", mebibytes / seconds.writing(), "MiB/s");
    report.add("large.read", mebibytes / seconds.reading(), "MiB/s");
    report.fact("large", length / ELEMENTS_PER_MIB + " MiB");
    report.fact("heap limit", (Runtime.getRuntime().maxMemory() >> 20) + " MiB");
  }

  @Override
  public Schema schema() {
    var schema = Schema.builder();
    schema.variable("large", INT64, schema.dimension("x", length));
    return schema.build();
  }

  @Override
  public void write(ArrayFile file) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment buffer = arena.allocate(JAVA_LONG, BLOCK_ELEMENTS);
      for (Region block : blocks()) {
        long first = block.start(0) + 1;
        int count = (int) block.count(0);
        for (int i = 0; i < count; i++) {
          buffer.setAtIndex(JAVA_LONG, i, first + i);
        }
        file.writeAll(file.variable("large"), block, INT64.over(buffer, 0, count));
      }
    }
  }

  @Override
  public void poison() {
    matches = 0;
    expected = 0;
  }

  @Override
  public void read(ArrayFile file) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      // No two blocks share a value, so each is the poison for the next.
      MemorySegment buffer = arena.allocate(JAVA_LONG, BLOCK_ELEMENTS);
      for (Region block : blocks()) {
        long first = block.start(0) + 1;
        int count = (int) block.count(0);
        file.readAll(file.variable("large"), block, INT64.over(buffer, 0, count));
        for (int i = 0; i < count; i++) {
          matches += buffer.getAtIndex(JAVA_LONG, i) == first + i ? 1 : 0;
        }
        expected += count;
      }
    }
  }

  /** Returns this rank's block of each round; the last may be short or empty. */
  private List<Region> blocks() {
    var blocks = new ArrayList<Region>();
    for (long round = 0; round < length; round += BLOCK_ELEMENTS * site.world().size()) {
      long start = Math.min(length, round + BLOCK_ELEMENTS * site.world().rank());
      blocks.add(Region.at(start).sized(Math.min(BLOCK_ELEMENTS, length - start)));
    }
    return blocks;
  }

  @Override
  public boolean verify() {
    return matches == expected;
  }
}
