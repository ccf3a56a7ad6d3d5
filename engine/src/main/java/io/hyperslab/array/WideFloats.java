package io.hyperslab.array;

import io.hyperslab.RangeException;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.FloatLayout;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.List;

/** Narrows floats that are wider than a double, for a read into memory that holds numbers. */
final class WideFloats {
  private WideFloats() {}

  /** Does the read and returns true, if it is one of that kind. */
  static boolean read(ArrayReader file, Variable variable, List<Region> regions, Slab target)
      throws IOException {
    Primitive wanted = target.primitive().orElse(Primitive.BYTE);
    if (wanted == Primitive.BYTE || variable.type() instanceof ValueType.Atomic) {
      return false;
    }
    FloatLayout layout = FloatLayout.of(file.variable(variable.path()).type()).orElse(null);
    if (layout == null) {
      return false;
    }
    long count = regions.stream().mapToLong(Region::elementCount).sum();
    if (target.sizeBytes() != count * wanted.sizeBytes()) {
      throw new IllegalArgumentException(
          "variable '%s': the region has %s elements, but the memory holds %s bytes of %s"
              .formatted(variable.path(), count, target.sizeBytes(), wanted));
    }
    long doneBytes = 0;
    for (Region region : regions) {
      var stored = (Numbers) file.readValues(variable, region);
      try {
        Numbers values = Numbers.of(Slab.of(layout.toDoubles(stored))).as(wanted);
        Slab.copy(Slab.of(values.bits()), target.slice(doneBytes, values.bits().byteSize()));
        doneBytes += values.bits().byteSize();
      } catch (RangeException e) {
        throw new RangeException("variable '" + variable.path() + "': " + e.getMessage());
      }
    }
    return true;
  }
}
