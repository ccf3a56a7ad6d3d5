package io.hyperslab.h5.encode;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.hyperslab.RangeException;
import io.hyperslab.h5.message.DatatypeMessage;
import io.hyperslab.h5.message.DatatypeMessage.Array;
import io.hyperslab.h5.message.DatatypeMessage.Compound;
import io.hyperslab.h5.message.DatatypeMessage.Member;
import io.hyperslab.h5.message.DatatypeMessage.Opaque;
import io.hyperslab.h5.message.DatatypeMessage.Reference;
import io.hyperslab.h5.message.DatatypeMessage.Text;
import io.hyperslab.h5.message.DatatypeMessage.Unreadable;
import io.hyperslab.h5.message.DatatypeMessage.VariableLength;
import io.hyperslab.h5.value.Packing;
import io.hyperslab.h5.value.ValueTypes;
import io.hyperslab.internal.text.Utf8;
import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.Values;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns values into stored elements, putting what has no fixed size in the global heap. */
public final class ValueEncoder {
  private static final GlobalHeapWriter.Pages NOWHERE =
      new GlobalHeapWriter.Pages() {
        @Override
        public long allocatePages(long sizeBytes) {
          return 0;
        }

        @Override
        public void write(long address, byte[] bytes) {}
      };

  /** Finds the objects that references name. */
  @FunctionalInterface
  public interface Targets {
    /** Returns the address of the header of the object at a path. */
    long addressOf(String path) throws IOException;
  }

  private static final int REFERENCE_TO_OBJECT = 2;

  private final GlobalHeapWriter heap;
  private final GlobalHeapWriter.Pages pages;
  private final @Nullable Targets targets;

  /** Encodes into a heap, which the caller flushes. */
  public ValueEncoder(GlobalHeapWriter heap, GlobalHeapWriter.Pages pages) {
    this(heap, pages, null);
  }

  private ValueEncoder(
      GlobalHeapWriter heap, GlobalHeapWriter.Pages pages, @Nullable Targets targets) {
    this.heap = heap;
    this.pages = pages;
    this.targets = targets;
  }

  /** Returns an encoder that stores nothing: for checking values, and for types of fixed size. */
  public static ValueEncoder detached() {
    return new ValueEncoder(new GlobalHeapWriter(), NOWHERE);
  }

  /** Returns an encoder that also takes references that are not null. */
  public ValueEncoder finding(Targets finder) {
    return new ValueEncoder(heap, pages, finder);
  }

  /**
   * Returns {@code count} stored elements.
   *
   * @throws IllegalArgumentException if the values are not so many of that type
   * @throws RangeException if a number or a string does not fit
   */
  public byte[] encode(DatatypeMessage type, Values values, long count) throws IOException {
    return switch (type) {
      case Text text ->
          values instanceof Numbers
              ? numbers(Primitive.CHAR, values, count * text.sizeBytes())
              : fixed(strings(values, count), text.sizeBytes(), text.spacePadded());
      case VariableLength list ->
          list.isText() ? variable(list, strings(values, count)) : sequences(list, values, count);
      case Array array -> array(array, values, count);
      case Compound compound -> records(compound, values, count);
      case Reference reference -> references(reference, strings(values, count));
      case Opaque _, Unreadable _ -> numbers(Primitive.BYTE, values, count * type.sizeBytes());
      default -> packed(type, values, count);
    };
  }

  /** Stores {@code count} elements in the heap, and adds the element that points to them. */
  public void addSequence(Bytes out, long count, byte[] elements) throws IOException {
    heap.add(elements, pages, out.u32(count));
  }

  /** Returns numbers as little-endian elements of one primitive. */
  public static byte[] numbers(Primitive type, Values values, long count) throws RangeException {
    MemorySegment bits = bits(type, values, count);
    byte[] stored = new byte[(int) bits.byteSize()];
    type.over(bits, 0, count).pack(MemorySegment.ofArray(stored), 0, LITTLE_ENDIAN);
    return stored;
  }

  private static MemorySegment bits(Primitive type, Values values, long count)
      throws RangeException {
    if (!(values instanceof Numbers numbers) || numbers.count() != count) {
      throw mismatch(count + " numbers");
    }
    return (numbers.primitive() == type ? numbers : numbers.as(type)).bits();
  }

  private static byte[] packed(DatatypeMessage type, Values values, long count) throws IOException {
    Primitive primitive = ValueTypes.of(type).primitive().orElse(null);
    if (primitive == null) {
      return numbers(Primitive.BYTE, values, count * type.sizeBytes()); // A wide float.
    }
    byte[] packed = bits(primitive, values, count).toArray(JAVA_BYTE);
    byte[] stored = new byte[Math.toIntExact(count * type.sizeBytes())];
    Packing.run(type, packed, stored, (int) count);
    return stored;
  }

  /** An array of characters also takes one string for each row, as netCDF has no other. */
  private byte[] array(Array type, Values values, long count) throws IOException {
    long elements = count * type.shape().elementCount();
    if (isCharacters(type)
        && values instanceof Values.Texts(List<String> rows)
        && rows.size() != elements) {
      long width = type.shape().length(type.shape().rank() - 1);
      return fixed(strings(values, elements / width), (int) width, false);
    }
    return encode(type.element(), values, elements);
  }

  private static boolean isCharacters(Array type) {
    return type.shape().rank() > 0 && type.element() instanceof Text text && text.sizeBytes() == 1;
  }

  private byte[] references(Reference type, List<String> paths) throws IOException {
    var out = new Bytes();
    for (String path : paths) {
      long endBytes = (long) out.size() + type.sizeBytes();
      if (targets == null && !path.isEmpty()) {
        throw mismatch("null references here, which are empty strings");
      }
      long address = targets == null || path.isEmpty() ? 0 : targets.addressOf(path);
      if (address != 0 && type.revised()) {
        out.u8(REFERENCE_TO_OBJECT).u8(0).u8(Long.BYTES);
      }
      out.u64(address).padTo(endBytes);
    }
    return out.toArray();
  }

  private static List<String> strings(Values values, long count) {
    if (!(values instanceof Values.Texts(List<String> strings)) || strings.size() != count) {
      throw mismatch(count + " strings");
    }
    return strings;
  }

  private static byte[] fixed(List<String> strings, int widthBytes, boolean spaces)
      throws RangeException {
    byte[] out = new byte[Math.multiplyExact(strings.size(), widthBytes)];
    Arrays.fill(out, (byte) (spaces ? ' ' : 0));
    for (int i = 0; i < strings.size(); i++) {
      byte[] text = Utf8.encode(strings.get(i));
      if (text.length > widthBytes) {
        throw new RangeException(
            "a string of %s bytes does not fit in %s".formatted(text.length, widthBytes));
      }
      System.arraycopy(text, 0, out, i * widthBytes, text.length);
    }
    return out;
  }

  private byte[] variable(VariableLength type, List<String> strings) throws IOException {
    var out = new Bytes();
    for (String string : strings) {
      if (string.indexOf(0) >= 0) {
        throw new IllegalArgumentException(
            "HDF5 ends a string at a NUL, and one has a NUL at index " + string.indexOf(0));
      }
      long endBytes = (long) out.size() + type.sizeBytes();
      byte[] text = Utf8.encode(string);
      addSequence(out, text.length, text);
      out.padTo(endBytes);
    }
    return out.toArray();
  }

  private byte[] sequences(VariableLength type, Values values, long count) throws IOException {
    if (!(values instanceof Values.Sequences(List<Values> items)) || items.size() != count) {
      throw mismatch(count + " sequences");
    }
    var out = new Bytes();
    for (Values item : items) {
      long endBytes = (long) out.size() + type.sizeBytes();
      long length = count(type.element(), item);
      if (length > 0) {
        addSequence(out, length, encode(type.element(), item, length));
      }
      out.padTo(endBytes);
    }
    return out.toArray();
  }

  private static long count(DatatypeMessage type, Values values) throws IOException {
    if (type instanceof Array array) {
      return Math.ceilDiv(count(array.element(), values), array.shape().elementCount());
    }
    return switch (values) {
      case Numbers numbers ->
          Math.ceilDiv(
              numbers.count(), ValueTypes.of(type).primitive().isPresent() ? 1 : type.sizeBytes());
      case Values.Texts(List<String> strings) -> strings.size();
      case Values.Sequences(List<Values> items) -> items.size();
      case Values.Records records -> {
        if (!(type instanceof Compound compound)) {
          throw mismatch(ValueTypes.of(type).toString());
        }
        // A column of strings for arrays of characters gives too few.
        long most = 0;
        for (Member member : compound.members()) {
          most = Math.max(most, count(member.type(), column(records, member)));
        }
        yield most;
      }
    };
  }

  private byte[] records(Compound type, Values values, long count) throws IOException {
    int rowBytes = type.sizeBytes();
    byte[] rows = new byte[Math.toIntExact(count * rowBytes)];
    for (Member member : type.members()) {
      byte[] column = encode(member.type(), column(values, member), count);
      int width = member.type().sizeBytes();
      for (int i = 0; i < count; i++) {
        System.arraycopy(column, i * width, rows, i * rowBytes + member.offsetBytes(), width);
      }
    }
    return rows;
  }

  private static Values column(Values values, Member member) {
    Values column =
        values instanceof Values.Records records ? records.columns().get(member.name()) : null;
    if (column == null) {
      throw mismatch("records with a column '" + member.name() + "'");
    }
    return column;
  }

  private static IllegalArgumentException mismatch(String needed) {
    return new IllegalArgumentException("the values must be " + needed);
  }
}
