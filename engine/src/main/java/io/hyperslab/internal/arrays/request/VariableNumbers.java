package io.hyperslab.internal.arrays.request;

import static java.util.Objects.requireNonNull;

import io.hyperslab.HyperslabException;
import io.hyperslab.internal.arrays.format.Catalog;
import io.hyperslab.internal.text.Utf8;
import io.hyperslab.schema.Variable;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.BiConsumer;

/**
 * What ranks tell each other of their writes: a few numbers for each of some variables, such as an
 * extent or a chunk's position.
 *
 * <pre>
 * entry = pathBytes:4 path count:4 number:8*          (no path: the variable of the last entry)
 * </pre>
 */
final class VariableNumbers {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private String lastPath = "";

  void add(Variable variable, long[] numbers) {
    byte[] path = Utf8.encode(variable.path().equals(lastPath) ? "" : variable.path());
    lastPath = variable.path();
    var entry = ByteBuffer.allocate(2 * Integer.BYTES + path.length + Long.BYTES * numbers.length);
    entry.putInt(path.length).put(path).putInt(numbers.length).asLongBuffer().put(numbers);
    out.writeBytes(entry.array());
  }

  byte[] toArray() {
    return out.toByteArray();
  }

  static void read(byte[] entries, Catalog catalog, BiConsumer<Variable, long[]> visitor)
      throws IOException {
    Variable variable = null;
    for (var in = ByteBuffer.wrap(entries); in.hasRemaining(); ) {
      byte[] name = new byte[in.getInt()];
      in.get(name);
      if (name.length > 0) {
        String path = Utf8.decode(name);
        if (!(catalog.find(path).orElse(null) instanceof Variable found)) {
          throw new HyperslabException("another rank writes '" + path + "', which is unknown here");
        }
        variable = found;
      }
      long[] numbers = new long[in.getInt()];
      for (int i = 0; i < numbers.length; i++) {
        numbers[i] = in.getLong();
      }
      visitor.accept(requireNonNull(variable), numbers);
    }
  }
}
