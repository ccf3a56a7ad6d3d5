package io.hyperslab.cli;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.internal.arrays.convert.Elements;
import io.hyperslab.internal.text.Terminal;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a finished copy holds that its options may have led the user not to expect. */
final class CopyRemarks {
  private static final int BAND_ELEMENTS = 1 << 16;

  private CopyRemarks() {}

  /** Returns a line for each remark. It opens the copy only if it was rounded or joined. */
  static List<String> on(Path copy, @Nullable Integer keptBits, @Nullable String along)
      throws IOException {
    if (keptBits == null && along == null) {
      return List.of();
    }
    var lines = new ArrayList<String>();
    try (ArrayFile file = ArrayFile.open(copy)) {
      List<String> spared = keptBits == null ? List.of() : spared(file, keptBits);
      if (!spared.isEmpty()) {
        lines.add("not rounded: " + String.join(", ", spared));
      }
      if (along != null && file.find(along).orElse(null) instanceof Variable coordinate) {
        long index = firstOutOfOrder(file, coordinate);
        if (index >= 0) {
          lines.add(
              "'%s' repeats a value or turns back at index %s; inputs are joined in the order given"
                  .formatted(coordinate.path(), index));
        }
      }
    }
    return lines.stream().map(Terminal::safe).toList();
  }

  private static List<String> spared(ArrayFile file, int keptBits) throws IOException {
    return file.variables().stream()
        .filter(each -> each.type().primitive().filter(Elements::isFloating).isPresent())
        .filter(each -> each.encoding().bitRound().orElse(Integer.MAX_VALUE) > keptBits)
        .map(Variable::path)
        .toList();
  }

  /** Returns the first index at which a coordinate stops strictly rising or falling, or -1. */
  private static long firstOutOfOrder(ArrayFile file, Variable coordinate) throws IOException {
    if (coordinate.rank() != 1
        || !(coordinate.type() instanceof ValueType.Atomic(Primitive stored))
        || stored == Primitive.CHAR) {
      return -1;
    }
    long length = file.shape(coordinate).length(0);
    int direction = 0;
    // Each band begins with the last value of the one before.
    for (long start = 0; start < length - 1; start += BAND_ELEMENTS) {
      Region band = Region.at(start).sized(Math.min(BAND_ELEMENTS + 1, length - start));
      var values = (Numbers) file.readValues(coordinate, band);
      for (int i = 1; i < values.count(); i++) {
        int step = Integer.signum(compare(values, i, i - 1));
        if (step == 0 || step == -direction) {
          return start + i;
        }
        direction = step;
      }
    }
    return -1;
  }

  /** Times in nanoseconds may differ by less than doubles can tell. */
  private static int compare(Numbers values, int one, int other) {
    return switch (values.primitive()) {
      case INT64 -> Long.compare(values.getLong(one), values.getLong(other));
      case UINT64 -> Long.compareUnsigned(values.getLong(one), values.getLong(other));
      default -> Double.compare(values.getDouble(one), values.getDouble(other));
    };
  }
}
