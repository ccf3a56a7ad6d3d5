package io.hyperslab.internal.ranks.collective;

import io.hyperslab.pack.Primitive;
import java.lang.foreign.MemorySegment;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A user's operator.
 *
 * @param function combines each item of its second argument into that of its first
 */
public record UserReduction(
    String name, int itemBytes, BiConsumer<MemorySegment, MemorySegment> function)
    implements Reduction {

  @Override
  public int itemBytes(@Nullable Primitive element) {
    return itemBytes;
  }

  @Override
  public boolean isCommutative() {
    return false;
  }

  @Override
  public int fingerprint() {
    return 31 * name.hashCode() + itemBytes;
  }

  @Override
  public String toString() {
    return name;
  }
}
