package io.hyperslab.internal.arrays.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hyperslab.HyperslabException;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Operator;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Works out the shapes that variables need in order to hold some writes. */
public final class Growth {
  private final Catalog catalog;
  private final Map<Variable, Shape> shapes = new LinkedHashMap<>();

  /** Starts with nothing to grow. */
  public Growth(Catalog catalog) {
    this.catalog = catalog;
  }

  /** Returns the growth that this rank's writes need. */
  public static Growth of(Catalog catalog, List<Access> writes) throws IOException {
    var growth = new Growth(catalog);
    for (Accesses.Bundle write : Accesses.bundlesOf(writes)) {
      growth.include(write.variable(), write.hull());
    }
    return growth;
  }

  /** Notes that a region is to be written. */
  public void include(Variable variable, Region region) throws IOException {
    if (region.isEmpty()) {
      return;
    }
    Shape known = shapes.get(variable);
    Shape shape = known == null ? catalog.shape(variable) : known;
    for (int axis = 0; axis < region.rank(); axis++) {
      if (region.end(axis) > shape.length(axis)) {
        long[] lengths = shape.lengths();
        lengths[axis] = region.end(axis);
        shape = Shape.of(lengths);
        shapes.put(variable, shape);
      }
    }
  }

  /** Returns the new shape of each variable that must grow. */
  public Map<Variable, Shape> shapes() {
    return shapes;
  }

  /** Returns what all ranks need together, in the same order on each. Collective. */
  public Map<Variable, Shape> shapesOfAll(Communicator ranks) throws IOException {
    if (ranks.size() == 1 || ranks.allReduce((long) shapes.size(), Operator.MAX) == 0) {
      return shapes;
    }
    var all = new Growth(catalog);
    for (byte[] encoded : ranks.allGather(encode())) {
      for (var in = ByteBuffer.wrap(encoded); in.hasRemaining(); ) {
        byte[] name = new byte[in.getInt()];
        in.get(name);
        String path = new String(name, UTF_8);
        if (!(catalog.find(path).orElse(null) instanceof Variable variable)) {
          throw new HyperslabException("another rank writes '" + path + "', which is unknown here");
        }
        long[] lengths = new long[variable.rank()];
        Arrays.setAll(lengths, _ -> in.getLong());
        all.include(variable, Shape.of(lengths).whole());
      }
    }
    return all.shapes;
  }

  private byte[] encode() {
    int roomBytes = 0;
    for (Variable variable : shapes.keySet()) {
      roomBytes += Integer.BYTES + 3 * variable.path().length() + Long.BYTES * variable.rank();
    }
    ByteBuffer out = ByteBuffer.allocate(roomBytes);
    shapes.forEach((variable, shape) -> {
      byte[] path = variable.path().getBytes(UTF_8);
      out.putInt(path.length).put(path);
      Arrays.stream(shape.lengths()).forEach(out::putLong);
    });
    return Arrays.copyOf(out.array(), out.position());
  }
}
