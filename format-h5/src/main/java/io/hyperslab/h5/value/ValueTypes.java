package io.hyperslab.h5.value;

import io.hyperslab.h5.message.DatatypeMessage;
import io.hyperslab.h5.message.DatatypeMessage.Array;
import io.hyperslab.h5.message.DatatypeMessage.BitField;
import io.hyperslab.h5.message.DatatypeMessage.Compound;
import io.hyperslab.h5.message.DatatypeMessage.Enumeration;
import io.hyperslab.h5.message.DatatypeMessage.FixedPoint;
import io.hyperslab.h5.message.DatatypeMessage.FloatFields;
import io.hyperslab.h5.message.DatatypeMessage.FloatingPoint;
import io.hyperslab.h5.message.DatatypeMessage.Member;
import io.hyperslab.h5.message.DatatypeMessage.Opaque;
import io.hyperslab.h5.message.DatatypeMessage.Reference;
import io.hyperslab.h5.message.DatatypeMessage.Text;
import io.hyperslab.h5.message.DatatypeMessage.Unreadable;
import io.hyperslab.h5.message.DatatypeMessage.VariableLength;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.ValueType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;

/** Describes stored types to callers. A number of no standard form is read as a wider one. */
public final class ValueTypes {
  private ValueTypes() {}

  /** Returns what callers see of a stored type. */
  public static ValueType of(DatatypeMessage type) throws IOException {
    return switch (type) {
      case FixedPoint number -> ValueType.of(primitive(number));
      case FloatingPoint number when OddNumbers.isWide(number) ->
          new ValueType.Opaque(number.sizeBytes(), OddNumbers.layout(number).tag());
      case FloatingPoint number -> ValueType.of(primitive(number));
      case BitField flags -> new ValueType.BitField(primitive(flags.bits()));
      case Text text -> new ValueType.FixedString(text.sizeBytes());
      case Opaque bytes -> new ValueType.Opaque(bytes.sizeBytes(), bytes.tag());
      case Enumeration names -> enumeration(names);
      case Compound compound -> compound(compound);
      case Array array -> new ValueType.FixedArray(array.shape(), of(array.element()));
      case VariableLength list ->
          list.isText()
              ? new ValueType.VariableString()
              : new ValueType.Sequence(of(list.element()));
      case Reference _ -> new ValueType.Reference();
      case Unreadable other -> new ValueType.Unsupported(other.description());
    };
  }

  static Primitive primitive(FixedPoint number) {
    return switch (number.sizeBytes()) {
      case 1 -> number.signed() ? Primitive.INT8 : Primitive.UINT8;
      case 2 -> number.signed() ? Primitive.INT16 : Primitive.UINT16;
      case 3, 4 -> number.signed() ? Primitive.INT32 : Primitive.UINT32;
      default -> number.signed() ? Primitive.INT64 : Primitive.UINT64;
    };
  }

  static Primitive primitive(FloatingPoint number) {
    FloatFields fields = number.fields();
    if (number.sizeBytes() == 2 && fields.equals(FloatFields.HALF)) {
      return Primitive.FLOAT16;
    }
    long largestExponent = (1L << fields.exponentBits()) - 2 - fields.bias();
    boolean fitsFloat =
        number.sizeBytes() <= Float.BYTES
            && fields.mantissaBits() <= FloatFields.SINGLE.mantissaBits()
            && fields.bias() <= FloatFields.SINGLE.bias()
            && largestExponent <= Float.MAX_EXPONENT;
    return fitsFloat ? Primitive.FLOAT32 : Primitive.FLOAT64;
  }

  /** Returns the size of an element as callers see it, padding included. */
  private static long extentBytes(ValueType type, DatatypeMessage stored) {
    return switch (type) {
      case ValueType.Compound compound -> compound.sizeBytes();
      case ValueType.FixedArray(Shape shape, ValueType element)
          when stored instanceof Array array ->
          shape.elementCount() * extentBytes(element, array.element());
      default -> type.primitive().map(Primitive::sizeBytes).orElse((long) stored.sizeBytes());
    };
  }

  private static ValueType enumeration(Enumeration type) throws IOException {
    Primitive base = primitive(type.base());
    byte[] stored = type.values().copy().bytes((long) type.names().size() * type.sizeBytes());
    var constants = new LinkedHashMap<String, Long>();
    for (int i = 0; i < type.names().size(); i++) {
      constants.put(
          type.names().get(i), OddNumbers.integer(type.base(), stored, i * type.sizeBytes()));
    }
    return new ValueType.Enumeration(base, constants);
  }

  /** Members keep their stored offsets, unless one is widened; then they lie end to end. */
  private static ValueType compound(Compound type) throws IOException {
    var stored = new ArrayList<ValueType.Member>();
    var packed = new ArrayList<ValueType.Member>();
    long packedBytes = 0;
    boolean widened = false;
    for (Member member : type.members()) {
      ValueType inner = of(member.type());
      stored.add(new ValueType.Member(member.name(), member.offsetBytes(), inner));
      packed.add(new ValueType.Member(member.name(), packedBytes, inner));
      long extentBytes = extentBytes(inner, member.type());
      packedBytes += extentBytes;
      widened |= extentBytes > member.type().sizeBytes();
    }
    return widened
        ? new ValueType.Compound(packed, packedBytes)
        : new ValueType.Compound(stored, type.sizeBytes());
  }
}
