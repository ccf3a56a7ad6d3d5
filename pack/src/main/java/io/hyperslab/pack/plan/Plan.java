package io.hyperslab.pack.plan;

import java.lang.foreign.MemorySegment;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where the bytes of a datatype lie: nested loops over runs. Offsets count from the first packed
 * byte. A plan's size follows its description, and every walk can start at any packed byte.
 *
 * <p>Callers check ranges, and never pass an empty one.
 */
public abstract sealed class Plan permits Run, Repetition, Sequence {
  /** What {@link #runOffsetBytes} returns for a range that is not one run. */
  public static final long SCATTERED = Long.MIN_VALUE;

  private static final int SHOWN_CHARACTERS = 500;

  final long sizeBytes;
  final long lowBytes;
  final long highBytes;
  final long runCount;
  final int depth;

  /** Whether no byte is held twice, once that is known. */
  private @Nullable Boolean distinct;

  /** Receives runs in packing order. */
  public interface Visitor {
    void run(long offsetBytes, long lengthBytes);
  }

  Plan(long sizeBytes, long lowBytes, long highBytes, long runCount, int depth) {
    Exact.minus(highBytes, lowBytes);
    Plans.requireDepth(depth);
    this.sizeBytes = sizeBytes;
    this.lowBytes = lowBytes;
    this.highBytes = highBytes;
    this.runCount = runCount;
    this.depth = depth;
  }

  public final long sizeBytes() {
    return sizeBytes;
  }

  /** Returns the offset of the lowest byte, which is at most 0. */
  public final long lowBytes() {
    return lowBytes;
  }

  /** Returns the offset just past the highest byte. */
  public final long highBytes() {
    return highBytes;
  }

  public final long spanBytes() {
    return highBytes - lowBytes;
  }

  public final boolean isRun() {
    return this instanceof Run;
  }

  public final long runCount() {
    return runCount;
  }

  /** Tells whether each packed byte lies above the one before. */
  public abstract boolean isAscending();

  public abstract long childCount();

  public abstract Plan child(long index);

  public abstract long childOffsetBytes(long index);

  /** Returns the child that holds a packed byte. */
  abstract long childAt(long packedByte);

  /** Returns a child's place in the packed stream. */
  abstract long childStart(long index);

  /**
   * Packs or unpacks a range of the packed stream.
   *
   * @param base where this plan's offset 0 lies in {@code memory}
   * @param at where the range begins in {@code packed}
   */
  public abstract void move(
      boolean pack,
      MemorySegment memory,
      long base,
      long from,
      long length,
      MemorySegment packed,
      long at);

  /** Adds the names of the kernels that {@link #move} uses. */
  public final void nameKernels(
      boolean pack, MemorySegment memory, MemorySegment packed, Set<String> names) {
    nameKernels(pack, memory, packed, new HashSet<>(), names);
  }

  abstract void nameKernels(
      boolean pack, MemorySegment memory, MemorySegment packed, Set<Plan> seen, Set<String> names);

  /** Tells whether two plans are certainly equal, in time linear in their descriptions. */
  public abstract boolean sameAs(Plan other);

  /** Tells whether a range of the packed stream holds some byte twice. */
  public final boolean repeats(long from, long length) {
    if (distinct == null && Interleaving.provesDistinct(this)) {
      distinct = true;
    }
    if (distinct != null && (distinct || length == sizeBytes)) {
      return !distinct;
    }
    var coverage = new Coverage();
    visit(0, from, length, coverage);
    boolean repeats = coverage.repeats();
    if (length == sizeBytes) {
      distinct = !repeats;
    }
    return repeats;
  }

  /** Visits the runs of a range of the packed stream. Successive runs may touch. */
  public final void visit(long base, long from, long length, Visitor visitor) {
    if (isRun()) {
      visitor.run(base + from, length);
      return;
    }
    long index = childAt(from);
    long skipped = from - childStart(index);
    for (long left = length; left > 0; index++, skipped = 0) {
      Plan child = child(index);
      long bytes = Math.min(left, child.sizeBytes - skipped);
      child.visit(base + childOffsetBytes(index), skipped, bytes, visitor);
      left -= bytes;
    }
  }

  /**
   * Reports stretches that hold a range of the packed stream, and reach no further than it does.
   */
  public final void enclose(long base, long from, long length, Visitor visitor) {
    if (length == sizeBytes) {
      visitor.run(base + lowBytes, spanBytes());
    } else if (isRun()) {
      visitor.run(base + from, length);
    } else {
      long first = childAt(from);
      long last = childAt(from + length - 1);
      for (long index = first; index <= last; index++) {
        Plan child = child(index);
        long start = childStart(index);
        long skipped = Math.max(0, from - start);
        long bytes = Math.min(child.sizeBytes, from + length - start) - skipped;
        child.enclose(base + childOffsetBytes(index), skipped, bytes, visitor);
        if (this instanceof Loop && index > first) {
          index = Math.max(index, last - 2); // The two outermost whole items enclose the rest.
        }
      }
    }
  }

  /** Returns the first packed byte at or past an offset, in a range whose bytes ascend. */
  public final long firstByteFrom(long offsetBytes, long from, long to) {
    if (isRun()) {
      return Math.clamp(offsetBytes, from, to);
    }
    long low = childAt(from);
    for (long high = childAt(to - 1); low < high; ) {
      long middle = (low + high + 1) >>> 1;
      if (childOffsetBytes(middle) <= offsetBytes) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    Plan child = child(low);
    long start = childStart(low);
    return start
        + child.firstByteFrom(
            offsetBytes - childOffsetBytes(low),
            Math.max(0, from - start),
            Math.min(child.sizeBytes, to - start));
  }

  /** Returns the offset of a range that lies within one run, or else {@link #SCATTERED}. */
  public final long runOffsetBytes(long from, long length) {
    if (isRun()) {
      return from;
    }
    long index = childAt(from);
    long skipped = from - childStart(index);
    Plan child = child(index);
    long inner =
        length > child.sizeBytes - skipped ? SCATTERED : child.runOffsetBytes(skipped, length);
    return inner == SCATTERED ? SCATTERED : childOffsetBytes(index) + inner;
  }

  private StringBuilder print(StringBuilder text) {
    switch (this) {
      case Run _ -> text.append("run(").append(sizeBytes);
      case Loop loop ->
          loop.item.print(
              text.append("loop(" + loop.count + ", stride " + loop.strideBytes + ", "));
      case Listed list -> list.item.print(text.append("list(" + list.count + ", "));
      case Sequence _ -> {
        text.append("sequence(");
        for (long i = 0; i < childCount(); i++) {
          if (text.length() > SHOWN_CHARACTERS) {
            return text.append("...)");
          }
          child(i).print(text.append(i == 0 ? "" : ", ").append(childOffsetBytes(i)).append(": "));
        }
      }
    }
    return text.append(')');
  }

  @Override
  public final String toString() {
    return print(new StringBuilder()).toString();
  }
}
