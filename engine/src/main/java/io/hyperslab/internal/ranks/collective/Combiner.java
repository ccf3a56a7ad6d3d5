package io.hyperslab.internal.ranks.collective;

import static java.util.Objects.requireNonNull;

import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Slab;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Applies an operator to slabs of any layout, through lanes that stay in the nearest cache. For one
 * thread at a time. Once warm, a built-in operator allocates nothing, short of {@link DirectSums}.
 */
public final class Combiner {
  private static final int LANE_BYTES = 8192;
  private static final ByteOrder NATIVE = ByteOrder.nativeOrder();
  private static volatile @Nullable Function<Object, Reduction> opener;

  private final Map<Primitive, Lanes> lanesByType = new EnumMap<>(Primitive.class);
  private Reduction reduction = Arithmetic.KEEP;
  private Primitive element = Primitive.BYTE;
  private int itemBytes = 1;

  /** A combiner that keeps the left operand until it is told otherwise. */
  public Combiner() {}

  /** Lets the engine's other packages see inside an operator, which users cannot. */
  public static void openOperatorsWith(Function<Object, Reduction> function) {
    opener = function;
  }

  /** The inside of an operator: an {@link Arithmetic} if it is built in. */
  public static Reduction reductionOf(Object operator) {
    return requireNonNull(opener).apply(operator);
  }

  /**
   * Chooses the operator and the primitive for the calls that follow.
   *
   * @throws IllegalArgumentException if the one cannot combine the other
   */
  public Combiner use(Reduction operator, @Nullable Primitive primitive) {
    itemBytes = operator.itemBytes(primitive);
    reduction = operator;
    element = primitive != null && operator instanceof Arithmetic ? primitive : Primitive.BYTE;
    return this;
  }

  /** The size of the items that are combined whole. */
  public int itemBytes() {
    return itemBytes;
  }

  /** Combines whole items of two packed streams into a third, which may be either of them. */
  public void combine(
      Slab left,
      long leftByte,
      Slab right,
      long rightByte,
      Slab result,
      long resultByte,
      long bytes) {
    if (bytes >= DirectSums.LEAST_BYTES
        && reduction == Arithmetic.SUM
        && element.sizeBytes() == Long.BYTES
        && DirectSums.add(
            element,
            left.slice(leftByte, bytes),
            right.slice(rightByte, bytes),
            result.slice(resultByte, bytes))) {
      return;
    }
    int stepBytes =
        bytes <= LANE_BYTES ? (int) bytes : Math.max(1, LANE_BYTES / itemBytes) * itemBytes;
    Lanes lanes = lanes(stepBytes);
    for (long done = 0; done < bytes; done += stepBytes) {
      int length = (int) Math.min(stepBytes, bytes - done);
      left.pack(leftByte + done, lanes.left, 0, length, NATIVE);
      right.pack(rightByte + done, lanes.right, 0, length, NATIVE);
      result.unpack(resultByte + done, apply(lanes, length), 0, length, NATIVE);
    }
  }

  Reduction reduction() {
    return reduction;
  }

  Primitive element() {
    return element;
  }

  private MemorySegment apply(Lanes lanes, int bytes) {
    if (reduction instanceof UserReduction user) {
      user.function().accept(lanes.left.asSlice(0, bytes), lanes.right.asSlice(0, bytes));
    } else if (reduction instanceof Arithmetic operator && operator.isCommutative()) {
      lanes.combine(operator, bytes >> Long.numberOfTrailingZeros(element.sizeBytes()));
    } else if (reduction instanceof Locator pairs) {
      Scalars.locate(
          pairs.least(), pairs.value(), pairs.location(), lanes.left, lanes.right, bytes);
    }
    return reduction == Arithmetic.REPLACE ? lanes.right : lanes.left;
  }

  private Lanes lanes(int bytes) {
    Lanes lanes = lanesByType.get(element);
    if (lanes == null || lanes.left.byteSize() < bytes) {
      lanes = Lanes.of(element, bytes <= 64 ? 64 : Math.max(LANE_BYTES, (bytes + 7) & -8));
      lanesByType.put(element, lanes);
    }
    return lanes;
  }
}
