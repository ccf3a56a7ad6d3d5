package io.hyperslab.pack.plan;

/**
 * Proves from their loops alone that layouts share no byte, as two columns of a matrix do not. It
 * is quick and allocates nothing; where it finds no proof, {@link Coverage} decides.
 */
public final class Interleaving {
  private static final int MOST_SHIFTS = 4;
  private static final int MOST_CHILDREN = 8;
  private static final int MOST_DEPTH = 6;

  private Interleaving() {}

  /** Returns true only if two plans in one memory, at these offsets, have no byte in common. */
  public static boolean provesApart(Plan first, long firstBase, Plan second, long secondBase) {
    return apart(first, second, secondBase - firstBase, MOST_DEPTH);
  }

  /** Returns true only if a plan holds no byte twice. */
  static boolean provesDistinct(Plan plan) {
    if (plan.isAscending()) {
      return true;
    }
    if (!(plan instanceof Loop loop) || loop.strideBytes == 0 || !provesDistinct(loop.item)) {
      return false;
    }
    long reach = Math.min(loop.count - 1, loop.item.spanBytes() / Math.abs(loop.strideBytes));
    for (long shift = 1; shift <= reach; shift++) {
      if (!apart(loop.item, loop.item, shift * loop.strideBytes, MOST_DEPTH)) {
        return false;
      }
    }
    return true;
  }

  /** The second plan's offset 0 lies at {@code gap} in the first. */
  private static boolean apart(Plan first, Plan second, long gap, int depth) {
    if (first.highBytes <= gap + second.lowBytes || gap + second.highBytes <= first.lowBytes) {
      return true;
    }
    if (depth == 0 || (first.isRun() && second.isRun())) {
      return false;
    }
    if (first.isRun() || (!second.isRun() && stepBytes(second) > stepBytes(first))) {
      return apart(second, first, -gap, depth);
    }
    if (first instanceof Loop loop && loop.strideBytes != 0) {
      Plan other =
          second instanceof Loop twin && stepBytes(twin) == stepBytes(loop) ? twin.item : second;
      return apartAtEveryShift(loop.item, other, gap, stepBytes(loop), depth - 1);
    }
    if (first.childCount() > MOST_CHILDREN) {
      return false;
    }
    for (long i = 0; i < first.childCount(); i++) {
      if (!apart(first.child(i), second, gap - first.childOffsetBytes(i), depth - 1)) {
        return false;
      }
    }
    return true;
  }

  /** Takes the item to repeat without end, so that only the few copies near the other count. */
  private static boolean apartAtEveryShift(Plan item, Plan other, long gap, long step, int depth) {
    long least = Math.floorDiv(gap + other.lowBytes - item.highBytes, step) + 1;
    long greatest = Math.ceilDiv(gap + other.highBytes - item.lowBytes, step) - 1;
    if (greatest - least >= MOST_SHIFTS) {
      return false;
    }
    for (long shift = least; shift <= greatest; shift++) {
      if (!apart(item, other, gap - shift * step, depth)) {
        return false;
      }
    }
    return true;
  }

  private static long stepBytes(Plan plan) {
    return plan instanceof Loop loop ? Math.abs(loop.strideBytes) : plan.spanBytes();
  }
}
