package io.hyperslab.h5.filter;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.codec.Codec;
import io.hyperslab.schema.Filter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * The scale-offset filter, which stores each number as its distance from the chunk's minimum.
 *
 * <pre>
 * parameters = method factor elements class size signed bigEndian hasFill fillWord*
 * chunk      = bits:4 minimumSize:1 minimum:16 distance*
 * </pre>
 */
final class ScaleOffset implements Codec {
  private static final int DECIMAL_SCALING = 0;
  private static final int INTEGER = 2;
  private static final int HEADER_BYTES = 21;

  @Override
  public int id() {
    return Filter.SCALE_OFFSET;
  }

  @Override
  public int decode(List<Integer> parameters, ByteBuffer source, ByteBuffer target)
      throws IOException {
    int method = parameters.get(0);
    int factor = parameters.get(1);
    int elementBytes = parameters.get(4);
    if (method != DECIMAL_SCALING && method != INTEGER) {
      throw new UnsupportedFeatureException("scale-offset method " + method + " is not supported");
    }
    if (elementBytes < (method == INTEGER ? 1 : Float.BYTES) || Long.BYTES % elementBytes != 0) {
      throw new IOException("its elements cannot have " + elementBytes + " bytes");
    }
    int sizeBytes = Codecs.fitting((long) parameters.get(2) * elementBytes, target);
    if (method == INTEGER && factor == 8 * elementBytes) {
      target.put(source.limit(Math.min(source.limit(), sizeBytes)));
      return target.position();
    }
    int bits = source.order(LITTLE_ENDIAN).getInt();
    if (bits < 0 || bits > 8 * elementBytes) {
      throw new IOException("it keeps " + bits + " bits of " + elementBytes + "-byte elements");
    }
    long minimum = littleEndian(source, Math.min(Long.BYTES, source.get() & 0xff));
    var in = new BitReader(source.position(HEADER_BYTES));
    boolean bigEndian = parameters.get(6) == 1;
    long fillMark = parameters.get(7) == 1 ? (1L << bits) - 1 : -1;
    long fill = fillMark < 0 ? 0 : fill(parameters, elementBytes);
    double scale = Math.pow(10, factor);
    for (int at = 0; at < sizeBytes; at += elementBytes) {
      long value;
      if (bits == 8 * elementBytes) {
        value = littleEndian(source, elementBytes);
      } else {
        long distance = in.read(bits);
        if (distance == fillMark) {
          value = fill;
        } else {
          value =
              method == INTEGER ? minimum + distance : real(minimum, distance, scale, elementBytes);
        }
      }
      for (int i = 0; i < elementBytes; i++) {
        target.put(at + (bigEndian ? elementBytes - 1 - i : i), (byte) (value >>> (8 * i)));
      }
    }
    return sizeBytes;
  }

  /** Computes in the element's own precision, so that the bits equal the HDF5 library's. */
  private static long real(long minimum, long distance, double scale, int elementBytes) {
    if (elementBytes == Float.BYTES) {
      return Float.floatToRawIntBits(
          (float) distance / (float) scale + Float.intBitsToFloat((int) minimum));
    }
    return Double.doubleToRawLongBits((double) distance / scale + Double.longBitsToDouble(minimum));
  }

  private static long fill(List<Integer> parameters, int elementBytes) {
    long high = elementBytes == Long.BYTES ? parameters.get(9) : 0;
    return high << 32 | Integer.toUnsignedLong(parameters.get(8));
  }

  private static long littleEndian(ByteBuffer source, int sizeBytes) {
    long value = 0;
    for (int i = 0; i < sizeBytes; i++) {
      value |= (source.get() & 0xffL) << (8 * i);
    }
    return value;
  }
}
