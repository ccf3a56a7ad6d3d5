package io.hyperslab.pack;

/** How {@link Datatype#darray} deals one axis out to ranks. */
public enum Distribution {
  /** One block a rank. */
  BLOCK,
  /** Blocks dealt round-robin. */
  CYCLIC,
  /** The whole axis; the grid must have length 1 there. */
  NONE
}
