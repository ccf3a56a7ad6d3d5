package io.hyperslab.h5.value;

import io.hyperslab.h5.message.DatatypeMessage;
import io.hyperslab.h5.message.DatatypeMessage.Array;
import io.hyperslab.h5.message.DatatypeMessage.BitField;
import io.hyperslab.h5.message.DatatypeMessage.Compound;
import io.hyperslab.h5.message.DatatypeMessage.Enumeration;
import io.hyperslab.h5.message.DatatypeMessage.FixedPoint;
import io.hyperslab.h5.message.DatatypeMessage.FloatingPoint;
import io.hyperslab.h5.message.DatatypeMessage.Member;
import io.hyperslab.h5.message.DatatypeMessage.Text;
import io.hyperslab.internal.arrays.convert.FloatLayout;
import io.hyperslab.pack.Primitive;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;

/**
 * Turns stored elements of a fixed size into the packed stream that callers see: native byte order,
 * standard numbers, members end to end, and strings padded with NULs. Any thread may call.
 *
 * @param sizeBytes the size of an element in the packed stream
 */
public record Unpacking(long sizeBytes, Loop loop) {
  private static final ByteOrder NATIVE = ByteOrder.nativeOrder();

  /** Converts elements. */
  @FunctionalInterface
  public interface Loop {
    /** Converts the first {@code count} of a column. */
    void run(Column stored, Column packed, int count);
  }

  private interface Bits {
    long of(byte[] bytes, int at);
  }

  /** Prepares for a type that holds no pointers. */
  public static Unpacking of(DatatypeMessage type) {
    Verbatim verbatim = Verbatim.of(type);
    if (verbatim != null && (verbatim.count() == 1 || !verbatim.swaps())) {
      return new Unpacking(type.sizeBytes(), (from, to, count) -> copy(verbatim, from, to, count));
    }
    return switch (type) {
      case FixedPoint number ->
          numbers(ValueTypes.primitive(number), (in, at) -> OddNumbers.integer(number, in, at));
      case FloatingPoint number -> floats(number);
      case BitField flags -> of(flags.bits());
      case Enumeration names -> of(names.base());
      case Text text -> spacePadded(text.sizeBytes());
      case Array array -> array(array);
      case Compound compound -> compound(compound);
      default -> throw new IllegalArgumentException(type + " has no packed form");
    };
  }

  /** Swapping is its own inverse, so this serves in both directions. */
  static void copy(Verbatim element, Column from, Column to, int count) {
    int sizeBytes = (int) element.sizeBytes();
    if (!element.swaps() && from.strideBytes() == sizeBytes && to.strideBytes() == sizeBytes) {
      System.arraycopy(from.bytes(), from.at(0), to.bytes(), to.at(0), count * sizeBytes);
      return;
    }
    ByteBuffer in = ByteBuffer.wrap(from.bytes()).order(element.order());
    ByteBuffer out = ByteBuffer.wrap(to.bytes()).order(NATIVE);
    for (int i = 0; i < count; i++) {
      switch (sizeBytes) {
        case 2 -> out.putShort(to.at(i), in.getShort(from.at(i)));
        case 4 -> out.putInt(to.at(i), in.getInt(from.at(i)));
        case 8 -> out.putLong(to.at(i), in.getLong(from.at(i)));
        default -> System.arraycopy(from.bytes(), from.at(i), to.bytes(), to.at(i), sizeBytes);
      }
    }
  }

  private static Unpacking floats(FloatingPoint type) {
    FloatLayout layout = OddNumbers.layout(type);
    Primitive target = ValueTypes.primitive(type);
    return numbers(
        target,
        (in, at) -> {
          double value = layout.nearestDouble(MemorySegment.ofArray(in), at);
          return target == Primitive.FLOAT32
              ? Float.floatToRawIntBits((float) value)
              : Double.doubleToRawLongBits(value);
        });
  }

  private static Unpacking numbers(Primitive target, Bits bits) {
    int sizeBytes = (int) target.sizeBytes();
    return new Unpacking(
        sizeBytes,
        (from, to, count) -> {
          ByteBuffer out = ByteBuffer.wrap(to.bytes()).order(NATIVE);
          for (int i = 0; i < count; i++) {
            long value = bits.of(from.bytes(), from.at(i));
            switch (sizeBytes) {
              case 1 -> out.put(to.at(i), (byte) value);
              case 2 -> out.putShort(to.at(i), (short) value);
              case 4 -> out.putInt(to.at(i), (int) value);
              default -> out.putLong(to.at(i), value);
            }
          }
        });
  }

  private static Unpacking spacePadded(int sizeBytes) {
    return new Unpacking(
        sizeBytes,
        (from, to, count) -> {
          for (int i = 0; i < count; i++) {
            int length = sizeBytes;
            while (length > 0 && from.bytes()[from.at(i) + length - 1] == ' ') {
              length--;
            }
            System.arraycopy(from.bytes(), from.at(i), to.bytes(), to.at(i), length);
            Arrays.fill(to.bytes(), to.at(i) + length, to.at(i) + sizeBytes, (byte) 0);
          }
        });
  }

  private static Unpacking array(Array array) {
    Unpacking inner = of(array.element());
    int length = (int) array.shape().elementCount();
    int storedBytes = array.element().sizeBytes();
    return new Unpacking(
        inner.sizeBytes * length,
        (from, to, count) -> {
          for (int i = 0; i < count; i++) {
            inner.loop.run(from.within(i, storedBytes), to.within(i, inner.sizeBytes), length);
          }
        });
  }

  private static Unpacking compound(Compound compound) {
    var members = new ArrayList<Loop>();
    long endBytes = 0;
    for (Member member : compound.members()) {
      Unpacking inner = of(member.type());
      long offsetBytes = endBytes;
      members.add((from, to, count) ->
          inner.loop.run(from.shifted(member.offsetBytes()), to.shifted(offsetBytes), count));
      endBytes += inner.sizeBytes;
    }
    return new Unpacking(
        endBytes, (from, to, count) -> members.forEach(member -> member.run(from, to, count)));
  }
}
