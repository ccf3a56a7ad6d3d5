package io.hyperslab.comm;

import static java.util.Objects.requireNonNull;

import io.hyperslab.internal.ranks.collective.Arithmetic;
import io.hyperslab.internal.ranks.collective.Combiner;
import io.hyperslab.internal.ranks.collective.Locator;
import io.hyperslab.internal.ranks.collective.Reduction;
import io.hyperslab.internal.ranks.collective.UserReduction;
import io.hyperslab.internal.ranks.memory.Usability;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Slab;
import java.lang.foreign.MemorySegment;

/**
 * Combines data element by element, in a reduction or a window. Immutable. Integers wrap round on
 * overflow, and unsigned types compare as unsigned.
 */
public final class Operator {
  /** Adds numbers. */
  public static final Operator SUM = new Operator(Arithmetic.SUM);

  /** Multiplies numbers. */
  public static final Operator PRODUCT = new Operator(Arithmetic.PRODUCT);

  /** Takes the least number, as {@link Math#min} does: NaN wins. */
  public static final Operator MIN = new Operator(Arithmetic.MIN);

  /** Takes the greatest number, as {@link Math#max} does: NaN wins. */
  public static final Operator MAX = new Operator(Arithmetic.MAX);

  /** The bitwise and of integers or bytes. */
  public static final Operator BIT_AND = new Operator(Arithmetic.BIT_AND);

  /** The bitwise or of integers or bytes. */
  public static final Operator BIT_OR = new Operator(Arithmetic.BIT_OR);

  /** The bitwise exclusive or of integers or bytes. */
  public static final Operator BIT_XOR = new Operator(Arithmetic.BIT_XOR);

  /** 1 if neither of two integers is 0, else 0. */
  public static final Operator LOGICAL_AND = new Operator(Arithmetic.LOGICAL_AND);

  /** 1 if either of two integers is not 0, else 0. */
  public static final Operator LOGICAL_OR = new Operator(Arithmetic.LOGICAL_OR);

  /** 1 if exactly one of two integers is not 0, else 0. */
  public static final Operator LOGICAL_XOR = new Operator(Arithmetic.LOGICAL_XOR);

  /**
   * Of (value, location) pairs of one primitive, takes that with the least value, and among equals
   * the least location.
   */
  public static final Operator MIN_LOCATION = new Operator(Arithmetic.MIN_LOCATION);

  /** As {@link #MIN_LOCATION}, with the greatest value. */
  public static final Operator MAX_LOCATION = new Operator(Arithmetic.MAX_LOCATION);

  /** Takes the later operand: in a window, the origin's value. */
  public static final Operator REPLACE = new Operator(Arithmetic.REPLACE);

  /** Takes the earlier operand: in a window, the target's value, which makes an atomic read. */
  public static final Operator KEEP = new Operator(Arithmetic.KEEP);

  private static final long MAX_ITEM_BYTES = 1 << 30;

  static {
    Combiner.openOperatorsWith(operator -> ((Operator) operator).reduction);
  }

  final Reduction reduction;

  /** The work of a user's operator. */
  @FunctionalInterface
  public interface Combination {
    /**
     * Replaces each item of {@code left} by its combination with the same item of {@code right},
     * which comes from later ranks. Both hold the same number of whole items, packed without gaps
     * from an 8-byte boundary, and are lent until the call returns. It must not call a
     * communicator. In a started reduction it may run on any thread.
     */
    void combine(MemorySegment left, MemorySegment right);
  }

  private Operator(Reduction reduction) {
    this.reduction = reduction;
  }

  /**
   * Returns an operator for reductions. It must be associative, but need not be commutative: it is
   * applied in the order of the ranks.
   *
   * @param name the same on every rank, so that ranks with different operators are caught
   * @param item the unit that is never split, of at most 1 GiB
   */
  public static Operator of(String name, Datatype item, Combination combination) {
    if (item.sizeBytes() < 1 || item.sizeBytes() > MAX_ITEM_BYTES) {
      throw new IllegalArgumentException(
          "an item must hold from 1 byte to 1 GiB, not " + item.sizeBytes() + " bytes");
    }
    return new Operator(
        new UserReduction(requireNonNull(name), (int) item.sizeBytes(), combination::combine));
  }

  /**
   * Returns {@link #MIN_LOCATION} for pairs of these two primitives, such as MPI's {@code
   * DOUBLE_INT}. The buffers' datatype is a struct of the value and then the location, with any
   * padding.
   */
  public static Operator minLocation(Primitive value, Primitive location) {
    Locator pairs = new Locator(true, value, location);
    return value == location ? MIN_LOCATION : new Operator(pairs);
  }

  /** As {@link #minLocation}, with the greatest value. */
  public static Operator maxLocation(Primitive value, Primitive location) {
    Locator pairs = new Locator(false, value, location);
    return value == location ? MAX_LOCATION : new Operator(pairs);
  }

  /**
   * Combines two buffers into a third, element by element, on the calling thread alone.
   *
   * @param left the operand that in a reduction would come from the earlier rank
   * @param result may be the very same bytes as either operand
   */
  public void combine(Slab left, Slab right, Slab result) {
    Usability.requireReadable(left);
    Usability.requireReadable(right);
    BufferChecks.requireSize("right operand", right, 1, left.sizeBytes());
    Primitive element = BufferChecks.requireItems(left, this);
    BufferChecks.requireSamePrimitive("left operand", left, "right", right);
    BufferChecks.requireResult(left, result);
    BufferChecks.isInPlace(left, result);
    BufferChecks.isInPlace(right, result);
    new Combiner().use(reduction, element).combine(left, 0, right, 0, result, 0, left.sizeBytes());
  }

  /** Returns the operator's name. */
  @Override
  public String toString() {
    return reduction.toString();
  }
}
