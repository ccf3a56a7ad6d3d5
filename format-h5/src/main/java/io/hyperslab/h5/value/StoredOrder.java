package io.hyperslab.h5.value;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.hyperslab.h5.message.DatatypeMessage;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Tells which stored types a caller's elements become by a copy, with or without a swap. */
public final class StoredOrder {
  private static final int LITTLE = 1;
  private static final int BIG = 2;
  private static final int NEITHER = LITTLE | BIG;

  private StoredOrder() {}

  /** Returns the one byte order of all a type's numbers, or null if it cannot be written. */
  public static @Nullable ByteOrder of(DatatypeMessage type) {
    int orders = orders(type);
    return orders == NEITHER ? null : orders == BIG ? BIG_ENDIAN : LITTLE_ENDIAN;
  }

  private static int orders(DatatypeMessage type) {
    if (type instanceof DatatypeMessage.Compound compound) {
      int all = 0;
      for (DatatypeMessage.Member member : compound.members()) {
        all |= orders(member.type());
      }
      return all;
    }
    if (type instanceof DatatypeMessage.Array array) {
      return orders(array.element());
    }
    if (type instanceof DatatypeMessage.VariableLength list) {
      return LITTLE | (list.isText() ? 0 : orders(list.element()));
    }
    Verbatim element = Verbatim.of(type);
    if (element == null) {
      return NEITHER;
    }
    return element.primitive().sizeBytes() == 1 ? 0 : element.order() == BIG_ENDIAN ? BIG : LITTLE;
  }

  /** Tells whether elements point into the global heap. */
  public static boolean holdsPointers(DatatypeMessage type) {
    if (type instanceof DatatypeMessage.Compound compound) {
      return compound.members().stream().anyMatch(member -> holdsPointers(member.type()));
    }
    return type instanceof DatatypeMessage.Array array
        ? holdsPointers(array.element())
        : type instanceof DatatypeMessage.VariableLength;
  }
}
