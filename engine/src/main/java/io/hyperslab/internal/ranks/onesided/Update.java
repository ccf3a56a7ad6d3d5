package io.hyperslab.internal.ranks.onesided;

import io.hyperslab.comm.Operator;
import io.hyperslab.internal.ranks.collective.Arithmetic;
import io.hyperslab.internal.ranks.collective.Combiner;
import io.hyperslab.internal.ranks.collective.Locator;
import io.hyperslab.internal.ranks.collective.Reduction;
import io.hyperslab.internal.ranks.collective.UserReduction;
import io.hyperslab.pack.Primitive;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An atomic change to elements of one primitive, or to pairs. Making one checks that it suits its
 * data.
 */
public record Update(Kind kind, Reduction operator, @Nullable Primitive element) {
  private static final List<Kind> KINDS = List.of(Kind.values());
  private static final List<Arithmetic> OPERATORS = List.of(Arithmetic.values());
  private static final List<Primitive> PRIMITIVES = List.of(Primitive.values());

  /** The call that asked for it. */
  public enum Kind {
    ACCUMULATE,
    FETCH_AND_OP,
    /** Its operands are the expected element and then the replacement. */
    COMPARE_AND_SWAP
  }

  /** An update by an operator, which may also fetch the old values. */
  public static Update of(Operator operator, TargetLayout placement, boolean fetches) {
    Reduction builtIn = Combiner.reductionOf(operator);
    if (builtIn instanceof UserReduction) {
      throw new IllegalArgumentException(
          "a window takes only built-in operators, not '%s'".formatted(operator));
    }
    return checked(fetches ? Kind.FETCH_AND_OP : Kind.ACCUMULATE, builtIn, placement);
  }

  /** A compare-and-swap of one element. */
  public static Update compareAndSwap(TargetLayout placement) {
    return checked(Kind.COMPARE_AND_SWAP, Arithmetic.REPLACE, placement);
  }

  static Update decode(long code, TargetLayout placement) {
    int bytes = (int) Objects.checkIndex(code, Integer.MAX_VALUE);
    Arithmetic named = OPERATORS.get(bytes >> 8 & 0xFF);
    Reduction operator =
        bytes >> 16 == 0
            ? named
            : new Locator(
                named == Arithmetic.MIN_LOCATION,
                PRIMITIVES.get((bytes >> 16 & 0xFF) - 1),
                PRIMITIVES.get((bytes >> 24) - 1));
    return checked(KINDS.get(bytes & 0xFF), operator, placement);
  }

  /**
   * A byte each, from the lowest: the kind, the operator, and a pair's primitives counted from 1.
   */
  long code() {
    if (operator instanceof Locator pairs) {
      return KINDS.indexOf(kind)
          | OPERATORS.indexOf(pairs.least() ? Arithmetic.MIN_LOCATION : Arithmetic.MAX_LOCATION)
              << 8
          | (PRIMITIVES.indexOf(pairs.value()) + 1) << 16
          | (PRIMITIVES.indexOf(pairs.location()) + 1) << 24;
    }
    return KINDS.indexOf(kind) | OPERATORS.indexOf(operator) << 8;
  }

  String call() {
    return switch (kind) {
      case ACCUMULATE -> "accumulate";
      case FETCH_AND_OP -> "fetchAndOp";
      case COMPARE_AND_SWAP -> "compareAndSwap";
    };
  }

  boolean fetches() {
    return kind != Kind.ACCUMULATE;
  }

  /** The size of the operands for this much of the target's data. */
  long operandBytes(long targetBytes) {
    return kind == Kind.COMPARE_AND_SWAP ? 2 * targetBytes : targetBytes;
  }

  private static Update checked(Kind kind, Reduction operator, TargetLayout placement) {
    Primitive element = placement.type().primitive().orElse(null);
    if (element == null && !(operator instanceof Locator)) {
      throw new IllegalArgumentException(
          "an atomic update needs a type made of one primitive, not " + placement.type());
    }
    int itemBytes = operator.itemBytes(element);
    if (placement.sizeBytes() % itemBytes != 0) {
      throw new IllegalArgumentException(
          "%s combines items of %d bytes, but the data holds %d bytes"
              .formatted(operator, itemBytes, placement.sizeBytes()));
    }
    if (kind == Kind.COMPARE_AND_SWAP && placement.sizeBytes() != itemBytes) {
      throw new IllegalArgumentException(
          "compareAndSwap takes one element, not " + placement.sizeBytes() / itemBytes);
    }
    return new Update(kind, operator, element);
  }
}
