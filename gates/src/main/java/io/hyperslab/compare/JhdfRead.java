package io.hyperslab.compare;

import io.hyperslab.bench.Report;
import io.hyperslab.bench.h5read.Cube;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.jhdf.HdfFile;
import io.jhdf.api.Dataset;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.FloatBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * jHDF's twin of {@code bench h5read}. jHDF cannot fill a given buffer, so it allocates its own.
 */
public final class JhdfRead {
  private static final int REPETITIONS = 5;

  private JhdfRead() {}

  /** Reads the datasets in the folder that is the only argument. */
  public static void main(String[] args) throws IOException {
    Path path = Path.of(args[0], "cubes.h5");
    var report = new Report();
    for (int i = 0; i < REPETITIONS; i++) {
      for (String name : Cube.NAMES) {
        long beginNanos = System.nanoTime();
        Shape shape;
        float[] values;
        try (var file = new HdfFile(path)) {
          Dataset cube = file.getDatasetByPath(name);
          shape = Shape.of(Arrays.stream(cube.getDimensions()).asLongStream().toArray());
          values = (float[]) cube.getDataFlat();
        }
        report.add(name + ".whole", (System.nanoTime() - beginNanos) / 1e6, "ms");
        Cube.verify(shape.whole(), MemorySegment.ofArray(values));
        report.add(name + ".regions", read(path, name, Cube.regions(shape)), "ms");
      }
    }
    System.out.print(report.render(Report.Style.JSON));
  }

  private static double read(Path path, String name, List<Region> regions) throws IOException {
    var blocks = new ArrayList<float[][][]>();
    long beginNanos = System.nanoTime();
    try (var file = new HdfFile(path)) {
      Dataset cube = file.getDatasetByPath(name);
      for (Region region : regions) {
        long[] start = {region.start(0), region.start(1), region.start(2)};
        int[] counts = Arrays.stream(region.shape().lengths()).mapToInt(Math::toIntExact).toArray();
        blocks.add((float[][][]) cube.getData(start, counts));
      }
    }
    double millis = (System.nanoTime() - beginNanos) / 1e6;
    for (int i = 0; i < regions.size(); i++) {
      var flat = FloatBuffer.allocate((int) regions.get(i).elementCount());
      Arrays.stream(blocks.get(i)).flatMap(Arrays::stream).forEach(flat::put);
      Cube.verify(regions.get(i), MemorySegment.ofBuffer(flat.flip()));
    }
    return millis;
  }
}
