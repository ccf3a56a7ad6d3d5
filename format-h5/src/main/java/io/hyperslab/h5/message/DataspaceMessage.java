package io.hyperslab.h5.message;

import io.hyperslab.CorruptFileException;
import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Limits;
import io.hyperslab.pack.Shape;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * The extent of a dataset or attribute. A null dataspace, which has no elements, reads as one axis
 * of length 0.
 *
 * @param maxima how far each axis can grow, or {@link #UNLIMITED}
 */
public record DataspaceMessage(Shape shape, List<Long> maxima, boolean isNull) {
  /** The maximum of an axis that can grow without end. */
  public static final long UNLIMITED = -1;

  private static final int NULL_KIND = 2;

  /** Reads the message. */
  public static DataspaceMessage read(Cursor in) throws IOException {
    int version = in.version(1, 2);
    int rank = in.u8();
    in.require(rank <= Limits.RANK, "has more than 32 axes");
    boolean hasMaxima = (in.u8() & 1) != 0;
    if (in.u8() == NULL_KIND && version == 2) {
      return new DataspaceMessage(Shape.of(0), List.of(0L), true);
    }
    in.skip(version == 1 ? 4 : 0);
    long[] lengths = new long[rank];
    for (int axis = 0; axis < rank; axis++) {
      lengths[axis] = in.length();
    }
    var maxima = new ArrayList<Long>(rank);
    for (long length : lengths) {
      long maximum = hasMaxima ? in.unsignedOrAbsent(in.source().lengthBytes()) : length;
      in.require(maximum == UNLIMITED || maximum >= length, "has an axis longer than its maximum");
      maxima.add(maximum);
    }
    return new DataspaceMessage(shape(lengths, 1, in), List.copyOf(maxima), false);
  }

  /** Returns a shape from a file, whose elements must take fewer than 2^63 bytes. */
  public static Shape shape(long[] lengths, long elementBytes, Cursor in)
      throws CorruptFileException {
    long sizeBytes = elementBytes;
    for (long length : lengths) {
      in.require(length <= Long.MAX_VALUE / sizeBytes, "describes 2^63 bytes or more");
      sizeBytes *= Math.max(1, length);
    }
    return Shape.of(lengths);
  }

  /** Tells whether an axis can grow without end. */
  public boolean isUnlimited(int axis) {
    return maxima.get(axis) == UNLIMITED;
  }
}
