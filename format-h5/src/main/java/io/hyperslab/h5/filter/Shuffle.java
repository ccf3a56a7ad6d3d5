package io.hyperslab.h5.filter;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.hyperslab.h5.codec.Codec;
import io.hyperslab.schema.Filter;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * The shuffle filter: byte 0 of every element, then byte 1 of every element, and so on. Bytes that
 * make no whole element stay at the end.
 */
@SuppressWarnings("ByteBufferBackingArray") // a codec's buffers start where their arrays do
final class Shuffle implements Codec {
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
  private static final long EVEN_BYTES = 0x00ff00ff00ff00ffL;
  private static final long EVEN_PAIRS = 0x0000ffff0000ffffL;

  @Override
  public int id() {
    return Filter.SHUFFLE;
  }

  @Override
  public boolean canEncode(List<Integer> parameters) {
    return !parameters.isEmpty() && parameters.getFirst() > 0;
  }

  @Override
  public int encode(List<Integer> parameters, ByteBuffer source, ByteBuffer target) {
    split(source.array(), target.array(), source.limit(), parameters.getFirst());
    return source.limit();
  }

  private static void split(byte[] elements, byte[] planes, int sizeBytes, int elementBytes) {
    int count = sizeBytes / elementBytes;
    int tiled = tiledCount(count, elementBytes);
    for (int plane = 0; tiled > 0 && plane < elementBytes; plane += 4) {
      splitFourPlanes(elements, planes, plane, count, elementBytes);
    }
    for (int plane = 0; tiled < count && plane < elementBytes; plane++) {
      for (int i = tiled; i < count; i++) {
        planes[plane * count + i] = elements[i * elementBytes + plane];
      }
    }
    int wholeBytes = count * elementBytes;
    System.arraycopy(elements, wholeBytes, planes, wholeBytes, sizeBytes - wholeBytes);
  }

  @Override
  public int decode(List<Integer> parameters, ByteBuffer source, ByteBuffer target)
      throws IOException {
    if (parameters.isEmpty() || parameters.getFirst() < 1) {
      throw new IOException("it has no element size");
    }
    int sizeBytes = Codecs.fitting(source.limit(), target);
    join(source.array(), target.array(), 0, sizeBytes, parameters.getFirst());
    return sizeBytes;
  }

  /** Turns planes back into elements, which start at a place in their array. */
  static void join(byte[] planes, byte[] elements, int at, int sizeBytes, int elementBytes) {
    int count = sizeBytes / elementBytes;
    int tiled = tiledCount(count, elementBytes);
    for (int plane = 0; tiled > 0 && plane < elementBytes; plane += 4) {
      joinFourPlanes(planes, elements, at, plane, count, elementBytes);
    }
    for (int plane = 0; tiled < count && plane < elementBytes; plane++) {
      for (int i = tiled; i < count; i++) {
        elements[at + i * elementBytes + plane] = planes[plane * count + i];
      }
    }
    int wholeBytes = count * elementBytes;
    System.arraycopy(planes, wholeBytes, elements, at + wholeBytes, sizeBytes - wholeBytes);
  }

  /** Returns how many elements go by tiles: two 4 by 4 byte transposes side by side in longs. */
  private static int tiledCount(int count, int elementBytes) {
    return elementBytes % 4 == 0 ? count & -8 : 0;
  }

  private static void joinFourPlanes(
      byte[] planes, byte[] elements, int at, int plane, int count, int elementBytes) {
    for (int i = 0; i < (count & -8); i += 8) {
      int from = plane * count + i;
      long a = (long) LONG.get(planes, from);
      long b = (long) LONG.get(planes, from + count);
      long c = (long) LONG.get(planes, from + 2 * count);
      long d = (long) LONG.get(planes, from + 3 * count);
      int to = at + i * elementBytes + plane;
      scatter(elements, to, elementBytes, column(a, b, c, d, 0));
      scatter(elements, to + elementBytes, elementBytes, column(a, b, c, d, 1));
      scatter(elements, to + 2 * elementBytes, elementBytes, column(a, b, c, d, 2));
      scatter(elements, to + 3 * elementBytes, elementBytes, column(a, b, c, d, 3));
    }
  }

  private static void splitFourPlanes(
      byte[] elements, byte[] planes, int plane, int count, int elementBytes) {
    for (int i = 0; i < (count & -8); i += 8) {
      int from = i * elementBytes + plane;
      long a = gather(elements, from, elementBytes);
      long b = gather(elements, from + elementBytes, elementBytes);
      long c = gather(elements, from + 2 * elementBytes, elementBytes);
      long d = gather(elements, from + 3 * elementBytes, elementBytes);
      int to = plane * count + i;
      LONG.set(planes, to, column(a, b, c, d, 0));
      LONG.set(planes, to + count, column(a, b, c, d, 1));
      LONG.set(planes, to + 2 * count, column(a, b, c, d, 2));
      LONG.set(planes, to + 3 * count, column(a, b, c, d, 3));
    }
  }

  /**
   * Returns byte {@code k} of each argument in the low half, and byte {@code k + 4} in the high.
   */
  private static long column(long a, long b, long c, long d, int k) {
    int byteShift = (k & 1) * 8;
    int pairShift = (k & 2) * 8;
    long ab = (a >>> byteShift & EVEN_BYTES) | (b >>> byteShift & EVEN_BYTES) << 8;
    long cd = (c >>> byteShift & EVEN_BYTES) | (d >>> byteShift & EVEN_BYTES) << 8;
    return (ab >>> pairShift & EVEN_PAIRS) | (cd >>> pairShift & EVEN_PAIRS) << 16;
  }

  private static long gather(byte[] elements, int at, int elementBytes) {
    long high = (int) INT.get(elements, at + 4 * elementBytes);
    return high << 32 | Integer.toUnsignedLong((int) INT.get(elements, at));
  }

  private static void scatter(byte[] elements, int at, int elementBytes, long pair) {
    INT.set(elements, at, (int) pair);
    INT.set(elements, at + 4 * elementBytes, (int) (pair >>> 32));
  }
}
