package io.hyperslab.h5.value;

import io.hyperslab.RangeException;
import io.hyperslab.h5.message.DatatypeMessage;
import io.hyperslab.h5.message.DatatypeMessage.Array;
import io.hyperslab.h5.message.DatatypeMessage.BitField;
import io.hyperslab.h5.message.DatatypeMessage.Compound;
import io.hyperslab.h5.message.DatatypeMessage.Enumeration;
import io.hyperslab.h5.message.DatatypeMessage.FixedPoint;
import io.hyperslab.h5.message.DatatypeMessage.FloatingPoint;
import io.hyperslab.h5.message.DatatypeMessage.Member;
import io.hyperslab.h5.message.DatatypeMessage.Text;
import io.hyperslab.internal.arrays.convert.Elements;
import io.hyperslab.pack.Primitive;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Turns the packed stream that callers see into stored elements: {@link Unpacking} in reverse. */
public final class Packing {
  private Packing() {}

  /**
   * Converts the first elements of an array, of a type that holds no pointers. Padding becomes
   * zero.
   *
   * @throws RangeException if a number does not fit its odd width
   */
  public static void run(DatatypeMessage type, byte[] packed, byte[] stored, int count)
      throws RangeException {
    Arrays.fill(stored, 0, count * type.sizeBytes(), (byte) 0);
    run(
        type,
        Column.dense(packed, packedBytes(type)),
        Column.dense(stored, type.sizeBytes()),
        count);
  }

  private static long packedBytes(DatatypeMessage type) {
    return Unpacking.of(type).sizeBytes();
  }

  private static void run(DatatypeMessage type, Column from, Column to, int count)
      throws RangeException {
    Verbatim verbatim = Verbatim.of(type);
    if (verbatim != null && (verbatim.count() == 1 || !verbatim.swaps())) {
      Unpacking.copy(verbatim, from, to, count);
      return;
    }
    switch (type) {
      case FixedPoint number -> {
        Primitive primitive = ValueTypes.primitive(number);
        for (int i = 0; i < count; i++) {
          OddNumbers.put(
              number, Elements.getLong(primitive, element(from, i), 0), to.bytes(), to.at(i));
        }
      }
      case FloatingPoint number -> {
        Primitive primitive = ValueTypes.primitive(number);
        for (int i = 0; i < count; i++) {
          OddNumbers.put(
              number, Elements.getDouble(primitive, element(from, i), 0), to.bytes(), to.at(i));
        }
      }
      case BitField flags -> run(flags.bits(), from, to, count);
      case Enumeration names -> run(names.base(), from, to, count);
      case Text text -> spacePadded(text.sizeBytes(), from, to, count);
      case Array array -> {
        DatatypeMessage inner = array.element();
        long innerBytes = packedBytes(inner);
        int length = (int) array.shape().elementCount();
        for (int i = 0; i < count; i++) {
          run(inner, from.within(i, innerBytes), to.within(i, inner.sizeBytes()), length);
        }
      }
      case Compound compound -> {
        long offsetBytes = 0;
        for (Member member : compound.members()) {
          run(member.type(), from.shifted(offsetBytes), to.shifted(member.offsetBytes()), count);
          offsetBytes += packedBytes(member.type());
        }
      }
      default -> throw new IllegalArgumentException(type + " has no packed form");
    }
  }

  private static MemorySegment element(Column column, int index) {
    return MemorySegment.ofArray(column.bytes()).asSlice(column.at(index));
  }

  private static void spacePadded(int sizeBytes, Column from, Column to, int count) {
    for (int i = 0; i < count; i++) {
      int length = sizeBytes;
      while (length > 0 && from.bytes()[from.at(i) + length - 1] == 0) {
        length--;
      }
      System.arraycopy(from.bytes(), from.at(i), to.bytes(), to.at(i), length);
      Arrays.fill(to.bytes(), to.at(i) + length, to.at(i) + sizeBytes, (byte) ' ');
    }
  }
}
