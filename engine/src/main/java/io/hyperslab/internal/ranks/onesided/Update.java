package io.hyperslab.internal.ranks.onesided;

import io.hyperslab.comm.Operator;
import io.hyperslab.internal.ranks.collective.Arithmetic;
import io.hyperslab.internal.ranks.collective.Combiner;
import io.hyperslab.pack.Primitive;
import java.util.List;
import java.util.Objects;

/** An atomic change to elements of one primitive. Making one checks that it suits its data. */
public record Update(Kind kind, Arithmetic operator, Primitive element) {
  private static final List<Kind> KINDS = List.of(Kind.values());
  private static final List<Arithmetic> OPERATORS = List.of(Arithmetic.values());

  /** The call that asked for it. */
  public enum Kind {
    ACCUMULATE,
    FETCH_AND_OP,
    /** Its operands are the expected element and then the replacement. */
    COMPARE_AND_SWAP
  }

  /** An update by an operator, which may also fetch the old values. */
  public static Update of(Operator operator, TargetLayout placement, boolean fetches) {
    if (!(Combiner.reductionOf(operator) instanceof Arithmetic builtIn)) {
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
    int index = (int) Objects.checkIndex(code, (long) KINDS.size() * OPERATORS.size());
    return checked(KINDS.get(index % KINDS.size()), OPERATORS.get(index / KINDS.size()), placement);
  }

  long code() {
    return (long) OPERATORS.indexOf(operator) * KINDS.size() + KINDS.indexOf(kind);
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

  private static Update checked(Kind kind, Arithmetic operator, TargetLayout placement) {
    Primitive element = placement.type().primitive().orElse(null);
    if (element == null) {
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
