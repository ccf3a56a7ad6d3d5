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
      throw new IllegalArgumentException(this + " needs data of one primitive, not a mixture");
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
