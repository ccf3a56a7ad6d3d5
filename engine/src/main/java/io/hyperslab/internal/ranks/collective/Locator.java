package io.hyperslab.internal.ranks.collective;

import io.hyperslab.pack.Primitive;
import org.jspecify.annotations.Nullable;

/** Min-loc or max-loc on packed pairs whose value and location are of different primitives. */
public record Locator(boolean least, Primitive value, Primitive location) implements Reduction {
  /** Refuses a primitive that is no number. */
  public Locator {
    Arithmetic.MIN_LOCATION.itemBytes(value);
    Arithmetic.MIN_LOCATION.itemBytes(location);
  }

  @Override
  public int itemBytes(@Nullable Primitive element) {
    if (element != null && element != Primitive.BYTE) {
      throw new IllegalArgumentException(
          "%s cannot combine data that is all %s".formatted(this, element));
    }
    return (int) (value.sizeBytes() + location.sizeBytes());
  }

  @Override
  public boolean isCommutative() {
    return true;
  }

  @Override
  public int fingerprint() {
    return (value.name().hashCode() * 31 + location.name().hashCode()) * 2 + (least ? 1 : 0);
  }

  @Override
  public String toString() {
    return "%sLocation(%s, %s)".formatted(least ? "min" : "max", value, location);
  }
}
