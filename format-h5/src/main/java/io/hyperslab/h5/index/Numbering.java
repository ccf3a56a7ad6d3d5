package io.hyperslab.h5.index;

import io.hyperslab.CorruptFileException;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.message.DataLayoutMessage;
import io.hyperslab.h5.message.DataspaceMessage;
import io.hyperslab.pack.Shape;
import java.util.Collections;

/**
 * The order of chunks in the array indexes: row-major over the dataset's maximum shape, with its
 * unlimited axis moved to the front.
 */
final class Numbering {
  private final long[] strides;
  private final long count;

  private Numbering(long[] strides, long count) {
    this.strides = strides;
    this.count = count;
  }

  static Numbering of(
      Source source, DataLayoutMessage.Chunked layout, DataspaceMessage space, int unlimitedAxes)
      throws CorruptFileException {
    if (Collections.frequency(space.maxima(), DataspaceMessage.UNLIMITED) != unlimitedAxes) {
      throw source.corrupt(
          layout.indexAddress(), "a chunk index does not suit its dataset's unlimited axes");
    }
    Shape chunk = layout.chunk();
    long[] strides = new long[chunk.rank()];
    long count = 1;
    try {
      for (int axis = strides.length - 1; axis >= 0; axis--) {
        if (!space.isUnlimited(axis)) {
          strides[axis] = count;
          count =
              Math.multiplyExact(count, Math.ceilDiv(space.maxima().get(axis), chunk.length(axis)));
        }
      }
      int axis = space.maxima().indexOf(DataspaceMessage.UNLIMITED);
      if (axis >= 0) {
        strides[axis] = count;
        count =
            Math.multiplyExact(count, Math.ceilDiv(space.shape().length(axis), chunk.length(axis)));
      }
    } catch (ArithmeticException _) {
      throw source.corrupt(layout.indexAddress(), "a dataset has 2^63 chunks or more");
    }
    return new Numbering(strides, count);
  }

  /** Returns the number of chunks that have a number. */
  long count() {
    return count;
  }

  long of(long[] position) {
    long number = 0;
    for (int axis = 0; axis < strides.length; axis++) {
      number += position[axis] * strides[axis];
    }
    return number;
  }
}
