package io.hyperslab.internal.ranks.collective;

import io.hyperslab.pack.Primitive;
import org.jspecify.annotations.Nullable;

/** The built-in operators. */
public enum Arithmetic implements Reduction {
  SUM,
  PRODUCT,
  MIN,
  MAX,
  BIT_AND,
  BIT_OR,
  BIT_XOR,
  LOGICAL_AND,
  LOGICAL_OR,
  LOGICAL_XOR,
  MIN_LOCATION,
  MAX_LOCATION,
  REPLACE,
  KEEP;

  @Override
  public int itemBytes(@Nullable Primitive element) {
    if (this == REPLACE || this == KEEP) {
      return element == null ? 1 : (int) element.sizeBytes();
    }
    if (element == null) {
      throw new IllegalArgumentException(
          this
              + " needs data of one primitive, not a mixture"
              + (isLocation()
                  ? "; for pairs of two, use Operator.minLocation or maxLocation"
                  : ""));
    }
    if (!accepts(element)) {
      throw new IllegalArgumentException(
          "%s cannot combine %s%s"
              .formatted(
                  this,
                  element,
                  element == Primitive.BYTE ? "; give the memory a type, as in INT32.over" : ""));
    }
    return (int) element.sizeBytes() * (isLocation() ? 2 : 1);
  }

  @Override
  public boolean isCommutative() {
    return this != REPLACE && this != KEEP;
  }

  @Override
  public int fingerprint() {
    return name().hashCode();
  }

  /** The integer that changes nothing when it is combined with another. */
  public long integerIdentity() {
    return switch (this) {
      case SUM, BIT_OR, BIT_XOR, LOGICAL_OR, LOGICAL_XOR -> 0;
      case PRODUCT, LOGICAL_AND -> 1;
      case BIT_AND -> -1;
      case MIN -> Long.MAX_VALUE;
      case MAX -> Long.MIN_VALUE;
      default -> throw noIdentity(this);
    };
  }

  /** The real number that changes nothing when it is combined with another. */
  public double realIdentity() {
    return switch (this) {
      case MIN -> Double.POSITIVE_INFINITY;
      case MAX -> Double.NEGATIVE_INFINITY;
      default -> (double) integerIdentity();
    };
  }

  /** Refuses an operator that is not built in, since its identity is unknown. */
  public static Arithmetic withIdentity(Reduction operator) {
    if (operator instanceof Arithmetic builtIn) {
      return builtIn;
    }
    throw noIdentity(operator);
  }

  private static IllegalArgumentException noIdentity(Reduction operator) {
    return new IllegalArgumentException(
        operator
            + " has no identity to return on rank 0; use the form of this call that takes slabs");
  }

  boolean isLocation() {
    return this == MIN_LOCATION || this == MAX_LOCATION;
  }

  private boolean accepts(Primitive element) {
    return switch (element) {
      case CHAR -> false;
      case BYTE -> this == BIT_AND || this == BIT_OR || this == BIT_XOR;
      case FLOAT16, FLOAT32, FLOAT64 ->
          this == SUM || this == PRODUCT || this == MIN || this == MAX || isLocation();
      default -> true;
    };
  }
}
