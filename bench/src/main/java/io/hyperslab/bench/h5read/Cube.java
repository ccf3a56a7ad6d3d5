package io.hyperslab.bench.h5read;

import io.hyperslab.HyperslabException;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.stream.LongStream;

/** The float datasets that {@code bench/peers/h5read.py} writes, and the regions that it reads. */
public final class Cube {
  /** The datasets, which differ only in how they are stored. */
  public static final List<String> NAMES = List.of("contiguous", "chunked", "deflated");

  private static final int REGIONS = 1000;
  private static final int EDGE = 8;

  private Cube() {}

  /** Returns small regions that are scattered over a dataset. */
  public static List<Region> regions(Shape shape) {
    return LongStream.range(0, REGIONS)
        .mapToObj(n ->
            Region.at(
                    n * 7919 % (shape.length(0) - EDGE),
                    n * 104_729 % (shape.length(1) - EDGE),
                    n * 1_299_709 % (shape.length(2) - EDGE))
                .sized(EDGE, EDGE, EDGE))
        .toList();
  }

  /** Throws unless the memory begins with the region's values. */
  public static void verify(Region region, MemorySegment values) throws HyperslabException {
    long index = 0;
    for (long k = region.start(0); k < region.end(0); k++) {
      for (long j = region.start(1); j < region.end(1); j++) {
        for (long i = region.start(2); i < region.end(2); i++) {
          float found = values.getAtIndex(ValueLayout.JAVA_FLOAT, index++);
          if (found != (float) (((k * 131 + j) * 131 + i) & 0xff_ffff)) {
            throw new HyperslabException("cell (%s, %s, %s) reads as %s".formatted(k, j, i, found));
          }
        }
      }
    }
  }
}
