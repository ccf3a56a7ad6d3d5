package io.hyperslab.internal.ranks.onesided;

/** How a rank holds the lock on one part of a window. */
public enum LockMode {
  SHARED,
  EXCLUSIVE
}
