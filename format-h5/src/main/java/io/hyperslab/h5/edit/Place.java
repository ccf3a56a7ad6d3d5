package io.hyperslab.h5.edit;

import io.hyperslab.pack.Shape;

/** One chunk of a dataset, by its position counted in chunks. */
record Place(DatasetNode dataset, Shape position) {
  Place(DatasetNode dataset, long[] position) {
    this(dataset, Shape.of(position));
  }

  /** Tells whether so many distinct elements are all that the chunk can ever hold. */
  boolean isFilledBy(long elementCount) {
    Shape chunk = dataset.tile();
    long room = 1;
    for (int axis = 0; axis < chunk.rank(); axis++) {
      long left = dataset.shape.length(axis) - position.length(axis) * chunk.length(axis);
      room *= dataset.isUnlimited(axis) ? chunk.length(axis) : Math.min(chunk.length(axis), left);
    }
    return elementCount == room;
  }
}
