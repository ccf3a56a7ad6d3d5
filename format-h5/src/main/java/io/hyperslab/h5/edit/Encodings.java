package io.hyperslab.h5.edit;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.disk.Limits;
import io.hyperslab.h5.filter.BitRound;
import io.hyperslab.h5.filter.Pipeline;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Filter;
import io.hyperslab.schema.Variable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Settles how a new variable is stored. */
final class Encodings {
  private static final long LARGEST_CHUNK_BYTES = 0xffff_ffffL;
  private static final long USUAL_CHUNK_BYTES = 4 << 20;
  private static final long USUAL_FILTERED_BYTES = 1 << 20;
  private static final long SMALL_CHUNK_BYTES = 4 << 10;

  /** Long rows copy fastest, so the last axis is cut only when it is this many times the others. */
  private static final int ROW_PREFERENCE = 8;

  private Encodings() {}

  /**
   * Returns the variable with chunks wherever it needs them, and without the filters that cannot
   * apply: a scalar has no chunks, and pointers do not compress, unless their filters were listed.
   */
  static Variable effective(Variable variable, long elementBytes)
      throws UnsupportedFeatureException {
    Encoding asked = variable.encoding();
    requireRoundable(variable);
    boolean filtered =
        !asked.filters().isEmpty()
            && variable.rank() > 0
            && (asked.listsFilters() || variable.type().datatype().isPresent());
    Encoding result = filtered ? asked : asked.withFilters(List.of());
    if (filtered || asked.chunk().isPresent() || grows(variable.dimensions())) {
      result = result.withChunk(chunk(variable, elementBytes, filtered));
    }
    if (filtered) {
      result = withoutStale(result, elementBytes);
    }
    return result.equals(asked)
        ? variable
        : new Variable(variable.path(), variable.type(), variable.dimensions(), result);
  }

  private static void requireRoundable(Variable variable) throws UnsupportedFeatureException {
    int bits = variable.encoding().bitRound().orElse(0);
    if (bits > 0 && bits > BitRound.mostBits(variable.type())) {
      throw new UnsupportedFeatureException(
          "%s cannot be rounded to %s bits: floats have 23, doubles 52, and other types none"
              .formatted(variable.type(), bits));
    }
  }

  /**
   * The parameters of n-bit and scale-offset hold the sizes of the chunk and the element. With
   * those of another variable, the HDF5 library would garble what it appends.
   */
  private static Encoding withoutStale(Encoding encoding, long elementBytes) {
    long count = encoding.chunk().orElseThrow().elementCount();
    var kept = new ArrayList<Filter>();
    for (Filter filter : encoding.filters()) {
      List<Integer> stated = filter.parameters();
      if ((filter.id() != Filter.NBIT && filter.id() != Filter.SCALE_OFFSET)
          || stated.size() < 5
          || (stated.get(2) == count && stated.get(4) == elementBytes)) {
        kept.add(filter);
      }
    }
    return kept.size() == encoding.filters().size() ? encoding : encoding.withFilters(kept);
  }

  /** Returns the attributes that state an encoding. */
  static List<Attribute> attributes(Encoding encoding) {
    int bits = encoding.bitRound().orElse(0);
    return bits == 0 ? List.of() : List.of(Attribute.of(Encoding.BIT_ROUND_ATTRIBUTE, bits));
  }

  /**
   * Returns the filters as they are stored, where a shuffle states the element size, unless that is
   * 0.
   */
  static Pipeline pipeline(Encoding encoding, int elementBytes) {
    if (encoding.filters().isEmpty()) {
      return Pipeline.NONE;
    }
    var filters = new ArrayList<Filter>();
    for (Filter filter : encoding.filters()) {
      boolean lacksSize =
          elementBytes > 0 && filter.id() == Filter.SHUFFLE && filter.parameters().isEmpty();
      filters.add(
          lacksSize ? new Filter(filter.id(), "", filter.flags(), List.of(elementBytes)) : filter);
    }
    return new Pipeline(filters);
  }

  private static Shape chunk(Variable variable, long elementBytes, boolean filtered)
      throws UnsupportedFeatureException {
    Shape asked = variable.encoding().chunk().orElse(null);
    long[] lengths = new long[variable.rank()];
    for (int axis = 0; axis < lengths.length; axis++) {
      Dimension dimension = variable.dimensions().get(axis);
      long longest =
          Math.max(1, dimension.fixedLength().orElse(asked == null ? 1 : Long.MAX_VALUE));
      lengths[axis] = asked == null ? longest : Math.min(longest, asked.length(axis));
    }
    if (asked == null) {
      shrink(
          lengths, (double) (filtered ? USUAL_FILTERED_BYTES : USUAL_CHUNK_BYTES) / elementBytes);
      lengthen(lengths, variable.dimensions(), (double) SMALL_CHUNK_BYTES / elementBytes);
    }
    requireChunkFits(lengths, elementBytes, filtered);
    return Shape.of(lengths);
  }

  /** Refuses chunks that the format, or with filters the heap, cannot hold. */
  static void requireChunkFits(long[] lengths, long elementBytes, boolean filtered)
      throws UnsupportedFeatureException {
    long limitBytes = filtered ? Limits.HEAP_BYTES : LARGEST_CHUNK_BYTES;
    if (product(lengths) * elementBytes > limitBytes) {
      throw new UnsupportedFeatureException(
          "its chunks of %s take over %s bytes%s"
              .formatted(
                  Arrays.toString(lengths),
                  limitBytes,
                  filtered ? ", the limit with filters (a quarter of -Xmx, at most 2 GiB)" : ""));
    }
  }

  private static boolean grows(List<Dimension> axes) {
    for (Dimension axis : axes) {
      if (axis.isUnlimited()) {
        return true;
      }
    }
    return false;
  }

  private static void shrink(long[] lengths, double mostElements) {
    int last = lengths.length - 1;
    while (product(lengths) > Math.max(1, mostElements)) {
      int longest = last;
      long best = Math.max(1, lengths[last] / ROW_PREFERENCE);
      for (int axis = 0; axis < last; axis++) {
        if (lengths[axis] > best) {
          longest = axis;
          best = lengths[axis];
        }
      }
      lengths[longest] = Math.ceilDiv(lengths[longest], 2);
    }
  }

  private static void lengthen(long[] lengths, List<Dimension> axes, double fewestElements) {
    boolean grows = grows(axes);
    for (int turn = 0; grows && product(lengths) < fewestElements; turn++) {
      int axis = lengths.length - 1 - turn % lengths.length;
      lengths[axis] *= axes.get(axis).isUnlimited() ? 2 : 1;
    }
  }

  /** Multiplies with no overflow. */
  static double product(long[] lengths) {
    double product = 1;
    for (long length : lengths) {
      product *= (double) length;
    }
    return product;
  }
}
