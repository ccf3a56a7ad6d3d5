package io.hyperslab.pack;

/** Which axis of an array varies fastest in memory. */
public enum Order {
  /** Row-major: the last axis is fastest. */
  C,
  /** Column-major: the first axis is fastest. */
  FORTRAN
}
