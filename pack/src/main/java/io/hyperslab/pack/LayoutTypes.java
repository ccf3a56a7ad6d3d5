package io.hyperslab.pack;

import java.lang.foreign.MemoryLayout;
import java.lang.foreign.PaddingLayout;
import java.lang.foreign.SequenceLayout;
import java.lang.foreign.StructLayout;
import java.lang.foreign.UnionLayout;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/** Translates the JDK's memory layouts. */
final class LayoutTypes {
  private LayoutTypes() {}

  static Datatype of(MemoryLayout layout, int depth) {
    Recipe.requireDepth(depth);
    Datatype type =
        switch (layout) {
          case ValueLayout value -> primitive(value);
          case SequenceLayout sequence ->
              Datatype.contiguous(sequence.elementCount(), of(sequence.elementLayout(), depth + 1));
          case StructLayout struct -> struct(struct.memberLayouts(), depth);
          case UnionLayout union -> Datatype.contiguous(union.byteSize(), Primitive.BYTE);
          case PaddingLayout _ -> Datatype.contiguous(0, Primitive.BYTE);
        };
    boolean fits = type.lowerBoundBytes() == 0 && type.extentBytes() == layout.byteSize();
    return fits ? type : Datatype.resized(0, layout.byteSize(), type);
  }

  private static Datatype struct(List<MemoryLayout> members, int depth) {
    long[] offsetsBytes = new long[members.size()];
    Datatype[] types = new Datatype[members.size()];
    int fields = 0;
    long offsetBytes = 0;
    for (MemoryLayout member : members) {
      if (!(member instanceof PaddingLayout)) {
        offsetsBytes[fields] = offsetBytes;
        types[fields++] = of(member, depth + 1);
      }
      offsetBytes += member.byteSize();
    }
    long[] ones = new long[fields];
    Arrays.fill(ones, 1);
    return Datatype.struct(ones, Arrays.copyOf(offsetsBytes, fields), Arrays.copyOf(types, fields));
  }

  private static Primitive primitive(ValueLayout value) {
    if (value.byteSize() > 1 && !value.order().equals(ByteOrder.nativeOrder())) {
      throw new IllegalArgumentException(
          "layout " + value + " is not in native byte order; give the order to Slab.copy instead");
    }
    return switch (value) {
      case ValueLayout.OfBoolean _ -> Primitive.UINT8;
      case ValueLayout.OfByte _ -> Primitive.INT8;
      case ValueLayout.OfChar _ -> Primitive.UINT16;
      case ValueLayout.OfShort _ -> Primitive.INT16;
      case ValueLayout.OfInt _ -> Primitive.INT32;
      case ValueLayout.OfLong _ -> Primitive.INT64;
      case ValueLayout.OfFloat _ -> Primitive.FLOAT32;
      case ValueLayout.OfDouble _ -> Primitive.FLOAT64;
      default -> value.byteSize() == Long.BYTES ? Primitive.UINT64 : Primitive.UINT32;
    };
  }
}
