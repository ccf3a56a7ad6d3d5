package io.hyperslab.cdf.classic;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** The naive twin of a file: each variable's values in a plain array, visited one at a time. */
final class Model {
  static final int MAX_RECORDS = 12;

  /** A variable, its lengths with room for every record, and its values. */
  record Entry(Variable variable, long[] lengths, int[] values) {
    boolean isRecord() {
      return variable.rank() > 0 && variable.dimensions().getFirst().isUnlimited();
    }

    /** Returns the position in {@link #values} of a region's n-th element. */
    int position(Region region, long element) {
      long position = 0;
      long step = 1;
      long rest = element;
      for (int axis = lengths.length - 1; axis >= 0; axis--) {
        position += step * (region.start(axis) + rest % region.count(axis) * region.stride(axis));
        rest /= region.count(axis);
        step *= lengths[axis];
      }
      return (int) position;
    }
  }

  final List<Entry> entries = new ArrayList<>();
  long records;

  void add(Variable variable, int fill) {
    long[] lengths =
        variable.dimensions().stream()
            .mapToLong(axis -> axis.fixedLength().orElse(MAX_RECORDS))
            .toArray();
    int[] values = new int[(int) Shape.of(lengths).elementCount()];
    Arrays.fill(values, fill);
    entries.add(new Entry(variable, lengths, values));
  }

  void write(Entry entry, List<Region> regions, int[] source) {
    int next = 0;
    for (Region region : regions) {
      for (long i = 0; i < region.elementCount(); i++) {
        entry.values()[entry.position(region, i)] = source[next++];
        records = entry.isRecord() ? Math.max(records, region.end(0)) : records;
      }
    }
  }

  static int[] read(Entry entry, List<Region> regions) {
    return regions.stream()
        .flatMapToInt(region ->
            LongStream.range(0, region.elementCount())
                .mapToInt(i -> entry.values()[entry.position(region, i)]))
        .toArray();
  }

  long[] lengthsNow(Entry entry) {
    long[] lengths = entry.lengths().clone();
    if (entry.isRecord()) {
      lengths[0] = records;
    }
    return lengths;
  }

  void requireHeldBy(ArrayFile file, String label) throws IOException {
    assertThat(file.recordCount()).as(label).isEqualTo(records);
    assertThat(file.variables()).as(label).hasSameSizeAs(entries);
    for (Entry entry : entries) {
      int count = (int) Shape.of(lengthsNow(entry)).elementCount();
      assertThat(file.readInts(entry.variable()))
          .as("%s: %s", label, entry.variable())
          .isEqualTo(Arrays.copyOf(entry.values(), count));
    }
  }
}
