package io.hyperslab.pack.plan;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The widths of the elements along a packed stream, which is all that a byte swap needs. A
 * signature repeats without end. It is either one width, or fields that each have a signature.
 */
public final class Signature {
  private static final Signature[] UNIFORM = {
    new Signature(1), new Signature(2), new Signature(4), new Signature(8)
  };

  final Signature[] fields;
  final long[] starts;
  private final int widestBytes;
  private final int depth;

  /** A stretch of the stream: a positive whole number of some signature's periods. */
  public record Field(Signature signature, long sizeBytes) {}

  private Signature(int widthBytes) {
    fields = new Signature[0];
    starts = new long[] {widthBytes};
    widestBytes = widthBytes;
    depth = 0;
  }

  private Signature(List<Field> list) {
    fields = new Signature[list.size()];
    starts = new long[fields.length + 1];
    int widest = 1;
    int deepest = 0;
    for (int i = 0; i < fields.length; i++) {
      fields[i] = list.get(i).signature;
      starts[i + 1] = Exact.plus(starts[i], list.get(i).sizeBytes);
      widest = Math.max(widest, fields[i].widestBytes);
      deepest = Math.max(deepest, fields[i].depth);
    }
    widestBytes = widest;
    depth = deepest + 1;
    Plans.requireDepth(depth);
  }

  /** Returns the signature of elements of 1, 2, 4 or 8 bytes. */
  public static Signature of(int widthBytes) {
    return UNIFORM[Integer.numberOfTrailingZeros(widthBytes)];
  }

  public static Signature of(List<Field> fields) {
    List<Field> joined = new ArrayList<>();
    for (Field field : fields) {
      boolean same = !joined.isEmpty() && joined.getLast().signature == field.signature;
      long earlierBytes = same ? joined.removeLast().sizeBytes : 0;
      joined.add(new Field(field.signature, Exact.plus(earlierBytes, field.sizeBytes)));
    }
    return switch (joined.size()) {
      case 0 -> of(1);
      case 1 -> joined.getFirst().signature;
      default -> new Signature(joined);
    };
  }

  public int widestBytes() {
    return widestBytes;
  }

  public long periodBytes() {
    return starts[fields.length];
  }

  public boolean isUniform() {
    return fields.length == 0;
  }

  /** Returns the position of the first byte of the element that holds a position. */
  public long elementStart(long position) {
    if (isUniform()) {
      return position & -widestBytes;
    }
    long within = position % periodBytes();
    int field = fieldAt(within);
    long inField = within - starts[field];
    return position - inField + fields[field].elementStart(inField);
  }

  /** Returns where the byte at a position goes when its element is reversed. */
  long mirror(long position) {
    if (isUniform()) {
      return position ^ (widestBytes - 1);
    }
    long within = position % periodBytes();
    int field = fieldAt(within);
    long inField = within - starts[field];
    return position - inField + fields[field].mirror(inField);
  }

  private int fieldAt(long within) {
    int found = Arrays.binarySearch(starts, within);
    return found >= 0 ? found : -found - 2;
  }

  /**
   * Reverses in place the whole elements from a position on, which lie in a buffer at an offset.
   */
  void swap(long position, long length, MemorySegment buffer, long at) {
    if (isUniform()) {
      swapEach(buffer, at, at + length);
      return;
    }
    long within = position % periodBytes();
    int field = fieldAt(within);
    long skipped = within - starts[field];
    for (long done = 0; done < length; skipped = 0) {
      long bytes = Math.min(length - done, starts[field + 1] - starts[field] - skipped);
      fields[field].swap(skipped, bytes, buffer, at + done);
      done += bytes;
      field = field + 1 == fields.length ? 0 : field + 1;
    }
  }

  private void swapEach(MemorySegment buffer, long from, long end) {
    for (long at = from; at < end && widestBytes > 1; at += widestBytes) {
      switch (widestBytes) {
        case Short.BYTES -> {
          short value = buffer.get(ValueLayout.JAVA_SHORT_UNALIGNED, at);
          buffer.set(ValueLayout.JAVA_SHORT_UNALIGNED, at, Short.reverseBytes(value));
        }
        case Integer.BYTES -> {
          int value = buffer.get(ValueLayout.JAVA_INT_UNALIGNED, at);
          buffer.set(ValueLayout.JAVA_INT_UNALIGNED, at, Integer.reverseBytes(value));
        }
        default -> {
          long value = buffer.get(ValueLayout.JAVA_LONG_UNALIGNED, at);
          buffer.set(ValueLayout.JAVA_LONG_UNALIGNED, at, Long.reverseBytes(value));
        }
      }
    }
  }
}
