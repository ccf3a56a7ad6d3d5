package io.hyperslab.bench.scaling;

import static io.hyperslab.pack.Primitive.INT32;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Regions of one to four ints in one collective call, as a model on an unstructured mesh has them.
 * Each lies in a row of its own, and the rows are shuffled and dealt to the ranks. The native twin
 * is {@code peers/varn.c}.
 */
final class ManyRegions implements Trial {
  private static final int ROW = 4;

  private final int rows;
  private final List<Region> regions;
  private final int[] values;
  private final int[] found;

  ManyRegions(ScalingRun site, int count) {
    rows = Math.multiplyExact(count, site.world().size());
    int[] order = shuffled(rows);
    var mine = new ArrayList<Region>(count);
    int[] cells = new int[count * ROW];
    int used = 0;
    for (int i = 0; i < count; i++) {
      int row = order[count * site.world().rank() + i];
      int length = 1 + row % ROW;
      mine.add(Region.at(row, 0).sized(1, length));
      for (int x = 0; x < length; x++) {
        cells[used++] = 1 + row * ROW + x;
      }
    }
    regions = List.copyOf(mine);
    values = Arrays.copyOf(cells, used);
    found = new int[used];
  }

  /** The generator is spelt out so that the peer can repeat it. */
  private static int[] shuffled(int count) {
    int[] order = new int[count];
    long state = 1;
    for (int i = 0; i < count; i++) {
      state = state * 6364136223846793005L + 1442695040888963407L;
      int other = (int) ((state >>> 33) % (i + 1));
      order[i] = order[other];
      order[other] = i;
    }
    return order;
  }

  @Override
  public Schema schema() {
    var schema = Schema.builder();
    schema.variable("cells", INT32, schema.dimension("y", rows), schema.dimension("x", ROW));
    return schema.build();
  }

  @Override
  public void write(ArrayFile file) throws IOException {
    file.writeAll(file.variable("cells"), regions, Slab.of(values));
  }

  @Override
  public void poison() {
    Arrays.fill(found, -1);
  }

  @Override
  public void read(ArrayFile file) throws IOException {
    file.readAll(file.variable("cells"), regions, Slab.of(found));
  }

  @Override
  public boolean verify() {
    return Arrays.equals(found, values);
  }
}
