package io.hyperslab.h5.edit;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.disk.Limits;
import io.hyperslab.h5.encode.TypeEncoder;
import io.hyperslab.h5.filter.Filter;
import io.hyperslab.h5.filter.Pipeline;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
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
   * apply: a scalar has no chunks, and pointers do not compress.
   */
  static Variable effective(Variable variable) throws UnsupportedFeatureException {
    Encoding asked = variable.encoding();
    boolean filters = variable.rank() > 0 && variable.type().datatype().isPresent();
    Encoding result = asked.fills() ? Encoding.defaults() : Encoding.defaults().withoutFill();
    if (filters) {
      result = result.withDeflate(asked.deflateLevel().orElse(0));
      result = asked.shuffles() ? result.withShuffle() : result;
      result = asked.checksums() ? result.withFletcher32() : result;
    }
    boolean filtered = !pipeline(result, 1).isEmpty();
    if (filtered || asked.chunk().isPresent() || grows(variable.dimensions())) {
      result = result.withChunk(chunk(variable, filtered));
    }
    return result.equals(asked)
        ? variable
        : new Variable(variable.path(), variable.type(), variable.dimensions(), result);
  }

  /** Returns the filters, in h5py's order: the checksum then guards the stored bytes. */
  static Pipeline pipeline(Encoding encoding, int elementBytes) {
    var filters = new ArrayList<Filter>();
    if (encoding.shuffles()) {
      filters.add(Filter.shuffle(elementBytes));
    }
    if (encoding.deflateLevel().isPresent()) {
      filters.add(Filter.deflate(encoding.deflateLevel().getAsInt()));
    }
    if (encoding.checksums()) {
      filters.add(Filter.fletcher32());
    }
    return filters.isEmpty() ? Pipeline.NONE : new Pipeline(filters);
  }

  private static Shape chunk(Variable variable, boolean filtered)
      throws UnsupportedFeatureException {
    long elementBytes = TypeEncoder.sizeBytes(variable.type());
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
