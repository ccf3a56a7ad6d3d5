package io.hyperslab.h5.disk;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.internal.arrays.format.ReadLimits;

/** The sizes and depths past which a file is refused. All lie above what real files use. */
public final class Limits {
  /** The axes of a dataspace or array type, as in the HDF5 library. */
  public static final int RANK = 32;

  /** Datatypes inside datatypes. */
  public static final int TYPE_DEPTH = 32;

  /** The levels of a B-tree. */
  public static final int TREE_DEPTH = 64;

  /** The soft links followed for one path, as in the HDF5 library. */
  public static final int SOFT_LINKS = 16;

  /** The most that one filtered chunk, structure or set of values may take on the heap. */
  public static final int HEAP_BYTES = ReadLimits.HEAP_BYTES;

  /** The room in each of an open file's caches of metadata. */
  public static final int CACHE_BYTES = Math.min(16 << 20, HEAP_BYTES / 8);

  private Limits() {}

  /** Returns the refusal of something that needs more than {@link #HEAP_BYTES}. */
  public static UnsupportedFeatureException tooLarge(String what, long sizeBytes) {
    return ReadLimits.tooLarge(what, sizeBytes);
  }
}
