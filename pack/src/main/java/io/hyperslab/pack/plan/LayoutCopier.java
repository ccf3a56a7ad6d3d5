package io.hyperslab.pack.plan;

/**
 * The copies that one plan cannot do alone: strided to strided, and with a byte swap. Each thread
 * has one, so that they allocate nothing. Set both cursors, then make one call.
 */
public final class LayoutCopier implements Plan.Visitor {
  /** Shorter runs go through the stage, where each side can use its own kernel. */
  private static final int DIRECT_RUN_BYTES = 512;

  private static final ThreadLocal<LayoutCopier> OF_THREAD =
      new ThreadLocal<>() {
        @Override
        protected LayoutCopier initialValue() {
          return new LayoutCopier();
        }
      };

  private final PlanCursor source = new PlanCursor();
  private final PlanCursor target = new PlanCursor();
  private final Stage stage = new Stage();
  private boolean visitingTarget;

  private LayoutCopier() {}

  public static LayoutCopier ofThisThread() {
    return OF_THREAD.get();
  }

  public PlanCursor source() {
    return source;
  }

  public PlanCursor target() {
    return target;
  }

  /** Copies bytes as they are. */
  public void copy(long length) {
    try {
      if (Lockstep.haveLongRuns(source, target) || Lockstep.haveEqualRows(source, target)) {
        for (long left = length; left > 0; ) {
          left -= Lockstep.advance(source, target, left, 1);
        }
        return;
      }
      visitingTarget = target.meanRunBytes() >= source.meanRunBytes();
      PlanCursor longer = visitingTarget ? target : source;
      if (longer.meanRunBytes() >= DIRECT_RUN_BYTES) {
        longer.plan.visit(longer.baseBytes, longer.position, length, this);
        return;
      }
      for (long left = length; left > 0; left -= Stage.BYTES) {
        long bytes = Math.min(left, Stage.BYTES);
        source.advance(true, bytes, stage.memory, 0);
        target.advance(false, bytes, stage.memory, 0);
      }
    } finally {
      source.clear();
      target.clear();
    }
  }

  /** Treats one long run as the packed buffer of the other side. */
  @Override
  public void run(long offsetBytes, long lengthBytes) {
    if (visitingTarget) {
      source.advance(true, lengthBytes, target.memory, offsetBytes);
    } else {
      target.advance(false, lengthBytes, source.memory, offsetBytes);
    }
  }

  /**
   * Copies bytes, reversing each element of one side.
   *
   * @param phase the position in the signature of that side's first byte
   */
  public void swap(long length, Signature signature, long phase, boolean sourceTyped) {
    try {
      PlanCursor typed = sourceTyped ? source : target;
      long end = phase + typed.position + length;
      int width = signature.widestBytes();
      boolean direct = signature.isUniform() && Lockstep.haveLongRuns(source, target);
      for (long at = end - length; at < end; at = phase + typed.position) {
        boolean whole = signature.elementStart(at) == at;
        if (direct && whole && Lockstep.advance(source, target, end - at, width) > 0) {
          continue;
        }
        long limit = Math.min(end - at, direct ? width : Stage.BYTES);
        int bytes = (int) (signature.elementStart(at + limit) - at);
        if (whole && bytes > 0) {
          source.advance(true, bytes, stage.memory, 0);
          stage.swap(signature, at, bytes);
          target.advance(false, bytes, stage.memory, 0);
        } else {
          // The range cuts this element, so its bytes go one by one to their mirrored places.
          typed.position = signature.mirror(at) - phase;
          source.advance(true, 1, stage.memory, 0);
          target.advance(false, 1, stage.memory, 0);
          typed.position = at + 1 - phase;
        }
      }
    } finally {
      source.clear();
      target.clear();
    }
  }
}
