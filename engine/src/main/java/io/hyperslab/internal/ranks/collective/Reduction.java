package io.hyperslab.internal.ranks.collective;

import io.hyperslab.pack.Primitive;
import org.jspecify.annotations.Nullable;

/** The inside of an operator. */
public sealed interface Reduction permits Arithmetic, Locator, UserReduction {
  /**
   * The size of the items that are combined whole.
   *
   * @param element what the data is made of, or null if it is mixed
   * @throws IllegalArgumentException if this cannot combine such data
   */
  int itemBytes(@Nullable Primitive element);

  /** Whether the operands may change places. */
  boolean isCommutative();

  /** A number that is the same in every process, for ranks to compare. */
  int fingerprint();
}
