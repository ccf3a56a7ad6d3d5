package io.hyperslab.h5.encode;

import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.FLOAT64;
import static io.hyperslab.pack.Primitive.INT16;
import static io.hyperslab.pack.Primitive.INT32;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Limits;
import io.hyperslab.internal.arrays.convert.FloatLayout;
import io.hyperslab.internal.text.Utf8;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.StoredForm;
import io.hyperslab.schema.ValueType;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Writes datatype messages.
 *
 * <pre>
 * datatype = (version * 16 + class) bits:3 size:4 properties
 * </pre>
 */
public final class TypeEncoder {
  private static final int POINTER_BYTES = 16;
  private static final int LONGEST_MESSAGE_BYTES = 65_000;
  private static final int LONGEST_TAG_BYTES = 247;
  private static final int UTF8_NUL_PADDED = 0x11;

  /** The message of each primitive that has been needed. Nobody changes one. */
  private static final Map<Primitive, byte[]> PRIMITIVES = new ConcurrentHashMap<>();

  private static final TypeEncoder USUAL = new TypeEncoder(0, UTF8_NUL_PADDED, 0x10);

  // Class bits: of numbers, of strings of a fixed size, and of the others, less their kind.
  private final int orderBit;
  private final int fixedBits;
  private final int variableBits;

  private TypeEncoder(int orderBit, int fixedBits, int variableBits) {
    this.orderBit = orderBit;
    this.fixedBits = fixedBits;
    this.variableBits = variableBits;
  }

  /** Returns the size of a stored element. */
  public static long sizeBytes(ValueType type) {
    if (type instanceof ValueType.Atomic(Primitive stored)) {
      return stored.sizeBytes();
    }
    return switch (type) {
      case ValueType.FixedString(int sizeBytes) -> sizeBytes;
      case ValueType.Opaque opaque -> opaque.sizeBytes();
      case ValueType.Compound compound -> compound.sizeBytes();
      case ValueType.FixedArray(Shape shape, ValueType element) ->
          Math.multiplyExact(shape.elementCount(), sizeBytes(element));
      case ValueType.Reference _ -> Long.BYTES;
      default -> type.primitive().map(Primitive::sizeBytes).orElse((long) POINTER_BYTES);
    };
  }

  /** Returns the message for a type, or says why HDF5 cannot store it. */
  public static byte[] encode(ValueType type) throws UnsupportedFeatureException {
    if (type instanceof ValueType.Atomic(Primitive stored)) {
      byte[] known = PRIMITIVES.get(stored);
      if (known == null) {
        known = USUAL.primitive(new Bytes(), stored).toArray();
        PRIMITIVES.put(stored, known);
      }
      return known;
    }
    return USUAL.message(type);
  }

  /** As {@link #encode(ValueType)}, in the byte order and with the strings that a form states. */
  public static byte[] encode(ValueType type, StoredForm form) throws UnsupportedFeatureException {
    int orderBit = form.byteOrder().orElse(null) == ByteOrder.BIG_ENDIAN ? 1 : 0;
    StoredForm.Padding padding = form.padding().orElse(null);
    if (padding == null) {
      return new TypeEncoder(orderBit, USUAL.fixedBits, USUAL.variableBits).message(type);
    }
    int bits =
        switch (padding) {
          case NUL_TERMINATED -> 0;
          case NUL_PADDED -> 1;
          case SPACE_PADDED -> 2;
        };
    bits |= form.characterSet().orElse(null) == StoredForm.CharacterSet.UTF8 ? 0x10 : 0;
    return new TypeEncoder(orderBit, bits, bits).message(type);
  }

  private byte[] message(ValueType type) throws UnsupportedFeatureException {
    byte[] message = add(new Bytes(), type, 0).toArray();
    require(message.length <= LONGEST_MESSAGE_BYTES, "a type's description takes over 65000 bytes");
    return message;
  }

  /** Returns the type of a C string, which is how netCDF-4 and H5Part store text. */
  public static byte[] cString(long sizeBytes) {
    return start(new Bytes(), 0x13, 0, sizeBytes).toArray();
  }

  /** As {@link #cString}, but marked as UTF-8, which C programs cannot read as ASCII. */
  public static byte[] utf8String(long sizeBytes) {
    return start(new Bytes(), 0x13, 0x10, sizeBytes).toArray();
  }

  /** Returns the type of a string in which only the NULs at the end are padding. */
  public static byte[] paddedString(long sizeBytes) {
    return start(new Bytes(), 0x13, UTF8_NUL_PADDED, sizeBytes).toArray();
  }

  /** Returns the type of a string that h5py reads as text, and we as a list of characters. */
  public static byte[] characters() {
    return USUAL
        .primitive(start(new Bytes(), 0x29, 0x101, POINTER_BYTES), Primitive.UINT8)
        .toArray();
  }

  /** Returns the type of a list of object references. */
  public static byte[] references() {
    return start(start(new Bytes(), 0x19, 0, POINTER_BYTES), 0x17, 0, 8).toArray();
  }

  /** Returns the type by which a dimension scale names a dataset and one of its axes. */
  public static byte[] scaleUser() {
    Bytes out = start(new Bytes(), 0x36, 2, 16);
    start(out.terminated("dataset").u8(0), 0x17, 0, 8);
    return USUAL.primitive(out.terminated("dimension").u8(8), Primitive.INT32).toArray();
  }

  private Bytes add(Bytes out, ValueType type, int depth) throws UnsupportedFeatureException {
    require(depth < Limits.TYPE_DEPTH, "types are nested over " + Limits.TYPE_DEPTH + " deep");
    long size = sizeBytes(type);
    require(size > 0 && size <= Integer.MAX_VALUE, "an element must take 1 to 2^31 - 1 bytes");
    return switch (type) {
      case ValueType.Atomic(Primitive stored) -> primitive(out, stored);
      case ValueType.FixedString _ -> start(out, 0x13, fixedBits, size);
      case ValueType.VariableString _ ->
          USUAL.primitive(start(out, 0x19, variableBits << 4 | 1, size), Primitive.UINT8);
      case ValueType.BitField _ -> start(out, 0x14, orderBit, size).u16(0).u16(8 * (int) size);
      case ValueType.Enumeration enumeration -> enumeration(out, enumeration);
      case ValueType.Compound compound -> compound(out, compound, depth);
      case ValueType.Sequence(ValueType element) ->
          add(start(out, 0x39, 0, size), element, depth + 1);
      case ValueType.FixedArray(Shape shape, ValueType element) -> {
        require(shape.rank() > 0 && shape.rank() <= Limits.RANK, "an array needs 1 to 32 axes");
        start(out, 0x3a, 0, size).u8(shape.rank());
        Arrays.stream(shape.lengths()).forEach(out::u32);
        yield add(out, element, depth + 1);
      }
      case ValueType.Opaque wide when wide.isFloat() ->
          floating(out, FloatLayout.of(wide.sizeBytes(), wide.tag()).orElseThrow());
      case ValueType.Opaque opaque -> {
        byte[] tag = Utf8.encode(opaque.tag());
        require(tag.length <= LONGEST_TAG_BYTES, "an opaque type's tag takes over 247 bytes");
        int room = (int) Cursor.align(tag.length + 1, 8);
        yield start(out, 0x15, room, size).put(Arrays.copyOf(tag, room));
      }
      case ValueType.Reference _ -> start(out, 0x17, 0, size);
      case ValueType.Unsupported(String description) ->
          throw new UnsupportedFeatureException(description + " cannot be written");
    };
  }

  private Bytes primitive(Bytes out, Primitive type) {
    long size = type.sizeBytes();
    return switch (type) {
      case CHAR -> out.put(cString(1));
      case FLOAT16 -> floating(out, 2, 5);
      case FLOAT32 -> floating(out, 4, 8);
      case FLOAT64 -> floating(out, 8, 11);
      case INT8, INT16, INT32, INT64 ->
          start(out, 0x10, 8 | orderBit, size).u16(0).u16(8 * (int) size);
      default -> start(out, 0x10, orderBit, size).u16(0).u16(8 * (int) size);
    };
  }

  private Bytes floating(Bytes out, int sizeBytes, int exponentBits) {
    int signAt = 8 * sizeBytes - 1;
    int mantissaBits = signAt - exponentBits;
    long bias = (1L << (exponentBits - 1)) - 1;
    return floating(
        out,
        new FloatLayout(
            sizeBytes,
            orderBit == 0 ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN,
            signAt,
            mantissaBits,
            exponentBits,
            0,
            mantissaBits,
            bias,
            true));
  }

  private static Bytes floating(Bytes out, FloatLayout type) {
    int bits = (type.impliedOne() ? 0x20 : 0) | (type.order().equals(ByteOrder.BIG_ENDIAN) ? 1 : 0);
    int low = Math.min(type.signAt(), Math.min(type.exponentAt(), type.mantissaAt()));
    int high =
        Math.max(
            type.signAt() + 1,
            Math.max(
                type.exponentAt() + type.exponentBits(), type.mantissaAt() + type.mantissaBits()));
    start(out, 0x11, type.signAt() << 8 | bits, type.sizeBytes()).u16(low).u16(high - low);
    out.u8(type.exponentAt()).u8(type.exponentBits()).u8(type.mantissaAt()).u8(type.mantissaBits());
    return out.u32(type.bias());
  }

  private Bytes enumeration(Bytes out, ValueType.Enumeration type)
      throws UnsupportedFeatureException {
    Primitive base = type.base();
    int width = (int) base.sizeBytes();
    require(base.name().contains("INT"), "an enumeration needs an integer type");
    require(!type.constants().isEmpty(), "an enumeration needs a constant");
    primitive(start(out, 0x38, type.constants().size(), width), base);
    for (String name : type.constants().keySet()) {
      out.terminated(checked(name));
    }
    int spareBits = Long.SIZE - 8 * width;
    for (long value : type.constants().values()) {
      long high = value << spareBits;
      long kept = base.name().startsWith("U") ? high >>> spareBits : high >> spareBits;
      require(kept == value, "the constant " + value + " does not fit " + base);
      out.bits(value, width);
    }
    return out;
  }

  private Bytes compound(Bytes out, ValueType.Compound type, int depth)
      throws UnsupportedFeatureException {
    require(!type.members().isEmpty(), "a compound needs a member");
    start(out, 0x36, type.members().size(), type.sizeBytes());
    var names = new HashSet<String>();
    for (ValueType.Member member : type.members()) {
      require(names.add(member.name()), "a compound has two members '" + member.name() + "'");
      out.terminated(checked(member.name()));
      add(
          out.bits(member.offsetBytes(), Cursor.widthFor(type.sizeBytes())),
          member.type(),
          depth + 1);
    }
    var byOffset = new ArrayList<>(type.members());
    byOffset.sort(Comparator.comparingLong(ValueType.Member::offsetBytes));
    long endBytes = 0;
    for (ValueType.Member member : byOffset) {
      long size = sizeBytes(member.type());
      require(
          member.offsetBytes() >= endBytes && member.offsetBytes() <= type.sizeBytes() - size,
          "the member '" + member.name() + "' overlaps another or lies outside its compound");
      endBytes = member.offsetBytes() + size;
    }
    return out;
  }

  private static String checked(String name) throws UnsupportedFeatureException {
    require(!name.isEmpty() && name.indexOf(0) < 0, "a name in a type is empty or holds a NUL");
    return name;
  }

  private static Bytes start(Bytes out, int versionAndClass, int bits, long sizeBytes) {
    return out.u8(versionAndClass).bits(bits, 3).u32(sizeBytes);
  }

  private static void require(boolean holds, String problem) throws UnsupportedFeatureException {
    if (!holds) {
      throw new UnsupportedFeatureException(problem);
    }
  }
}
