package io.hyperslab.h5.edit;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.StoredForm;
import io.hyperslab.schema.Variable;
import org.jspecify.annotations.Nullable;

/** What a stored form says about the extent of a new dataset. */
final class Dataspaces {
  /** A message has at most 65,535 bytes, and the layout takes four. */
  private static final int MOST_COMPACT_BYTES = 65_531;

  private Dataspaces() {}

  /** Changes the lengths and maxima that a variable's dimensions give it. */
  static void apply(StoredForm form, Variable variable, long[] lengths, long[] maxima)
      throws UnsupportedFeatureException {
    Shape start = ofRank(form.shape().orElse(null), variable);
    Shape most = ofRank(form.maximum().orElse(null), variable);
    boolean isChunked = variable.encoding().chunk().isPresent();
    for (int axis = 0; axis < lengths.length; axis++) {
      Dimension dimension = variable.dimensions().get(axis);
      if (start != null && dimension.isUnlimited() && dimension.isAnonymous()) {
        lengths[axis] = start.length(axis);
      } else if (most != null && !dimension.isUnlimited() && most.length(axis) > lengths[axis]) {
        require(isChunked, "a variable that has a maximum beyond its shape needs a chunk shape");
        maxima[axis] = most.length(axis);
      }
    }
    require(
        !form.hasNullSpace() || (!isChunked && Shape.of(lengths).elementCount() == 0),
        "a variable with a null dataspace has an axis of length 0, and no chunks");
  }

  /**
   * Returns a settled variable with the chunks that were asked for, where they pass its shape but
   * not the maximum that its form states.
   */
  static Variable withWholeChunks(
      Variable settled, Variable asked, StoredForm form, int elementBytes)
      throws UnsupportedFeatureException {
    Shape chunk = asked.encoding().chunk().orElse(null);
    Shape most = ofRank(form.maximum().orElse(null), asked);
    if (chunk == null
        || most == null
        || settled.encoding().chunk().equals(asked.encoding().chunk())) {
      return settled;
    }
    for (int axis = 0; axis < chunk.rank(); axis++) {
      // HDF5 lets a chunk have any length on an empty axis.
      long length = asked.dimensions().get(axis).fixedLength().orElse(0);
      if (length > 0 && chunk.length(axis) > Math.max(length, most.length(axis))) {
        return settled;
      }
    }
    Encodings.requireChunkFits(
        chunk.lengths(), elementBytes, !asked.encoding().filters().isEmpty());
    return new Variable(settled.path(), settled.type(), settled.dimensions(), asked.encoding());
  }

  /** Refuses a dataset that is to become compact, but cannot. */
  static void requireCompactable(DatasetNode dataset) throws UnsupportedFeatureException {
    if (dataset.becomesCompact() && dataset.tileBytes() > MOST_COMPACT_BYTES) {
      throw new UnsupportedFeatureException(
          "a compact variable takes at most %s bytes, not %s"
              .formatted(MOST_COMPACT_BYTES, dataset.tileBytes()));
    }
  }

  private static @Nullable Shape ofRank(@Nullable Shape shape, Variable variable)
      throws UnsupportedFeatureException {
    require(
        shape == null || shape.rank() == variable.rank(), "its form has a shape of another rank");
    return shape;
  }

  private static void require(boolean holds, String problem) throws UnsupportedFeatureException {
    if (!holds) {
      throw new UnsupportedFeatureException(problem);
    }
  }
}
