package io.hyperslab.pack;

import io.hyperslab.pack.plan.Exact;

/** MPI's lower bound and extent of a datatype. */
record Bounds(Kind kind, long lowerBytes, long extentBytes) {
  static final Bounds NONE = new Bounds(Kind.NONE, 0, 0);

  /** Where the bounds come from. When types are combined, only the latest kind present counts. */
  enum Kind {
    NONE,
    OF_DATA,
    EXPLICIT
  }

  Bounds {
    Exact.plus(lowerBytes, extentBytes);
  }

  private static Bounds between(Kind kind, long lowerBytes, long upperBytes) {
    return new Bounds(kind, lowerBytes, Exact.minus(upperBytes, lowerBytes));
  }

  private long upperBytes() {
    return lowerBytes + extentBytes;
  }

  /** Returns the bounds of copies whose displacements range over these two. */
  Bounds spread(long leastBytes, long mostBytes) {
    return kind == Kind.NONE
        ? this
        : between(kind, Exact.plus(lowerBytes, leastBytes), Exact.plus(upperBytes(), mostBytes));
  }

  Bounds union(Bounds other) {
    if (kind != other.kind) {
      return kind.compareTo(other.kind) > 0 ? this : other;
    }
    return between(
        kind, Math.min(lowerBytes, other.lowerBytes), Math.max(upperBytes(), other.upperBytes()));
  }

  /** Rounds the extent up to the widest primitive, unless it was set explicitly. */
  Bounds padded(int alignmentBytes) {
    long padding = -extentBytes & (alignmentBytes - 1);
    return kind != Kind.OF_DATA || padding == 0
        ? this
        : new Bounds(kind, lowerBytes, Exact.plus(extentBytes, padding));
  }
}
