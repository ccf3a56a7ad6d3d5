package io.hyperslab.h5.encode;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.hyperslab.RangeException;
import io.hyperslab.internal.text.Utf8;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;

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

  private final GlobalHeapWriter heap;
  private final GlobalHeapWriter.Pages pages;

  /** Encodes into a heap, which the caller flushes. */
  public ValueEncoder(GlobalHeapWriter heap, GlobalHeapWriter.Pages pages) {
    this.heap = heap;
    this.pages = pages;
  }

  /** Returns an encoder that stores nothing: for checking values, and for types of fixed size. */
  public static ValueEncoder detached() {
    return new ValueEncoder(new GlobalHeapWriter(), NOWHERE);
  }

  /**
   * Returns {@code count} stored elements.
   *
   * @throws IllegalArgumentException if the values are not so many of that type
   * @throws RangeException if a number or a string does not fit
   */
  public byte[] encode(ValueType type, Values values, long count) throws IOException {
    if (type instanceof ValueType.Atomic(Primitive stored)) {
      return numbers(stored, values, count);
    }
    return switch (type) {
      case ValueType.FixedString(int width) -> fixed(strings(values, count), width);
      case ValueType.VariableString _ -> variable(strings(values, count));
      case ValueType.Sequence(ValueType element) -> sequences(element, values, count);
      case ValueType.FixedArray(Shape shape, ValueType element) ->
          encode(element, values, count * shape.elementCount());
      case ValueType.Opaque opaque -> numbers(Primitive.BYTE, values, count * opaque.sizeBytes());
      case ValueType.Compound compound -> records(compound, values, count);
      default -> numbers(type.primitive().orElseThrow(), values, count);
    };
  }

  /** Stores {@code count} elements in the heap, and adds the element that points to them. */
  public void addSequence(Bytes out, long count, byte[] elements) throws IOException {
    heap.add(elements, pages, out.u32(count));
  }

  private static byte[] numbers(Primitive type, Values values, long count) throws RangeException {
    if (!(values instanceof Numbers numbers) || numbers.count() != count) {
      throw mismatch(count + " numbers");
    }
    MemorySegment bits = (numbers.primitive() == type ? numbers : numbers.as(type)).bits();
    byte[] stored = new byte[(int) bits.byteSize()];
    type.over(bits, 0, count).pack(MemorySegment.ofArray(stored), 0, LITTLE_ENDIAN);
    return stored;
  }

  private static List<String> strings(Values values, long count) {
    if (!(values instanceof Values.Texts(List<String> strings)) || strings.size() != count) {
      throw mismatch(count + " strings");
    }
    return strings;
  }

  private static byte[] fixed(List<String> strings, int widthBytes) throws RangeException {
    var out = new Bytes();
    for (String string : strings) {
      byte[] text = Utf8.encode(string);
      if (text.length > widthBytes) {
        throw new RangeException(
            "a string of %s bytes does not fit in %s".formatted(text.length, widthBytes));
      }
      long endBytes = (long) out.size() + widthBytes;
      out.put(text).padTo(endBytes);
    }
    return out.toArray();
  }

  private byte[] variable(List<String> strings) throws IOException {
    var out = new Bytes();
    for (String string : strings) {
      if (string.indexOf(0) >= 0) {
        throw new IllegalArgumentException(
            "HDF5 ends a string at a NUL, and one has a NUL at index " + string.indexOf(0));
      }
      byte[] text = Utf8.encode(string);
      addSequence(out, text.length, text);
    }
    return out.toArray();
  }

  private byte[] sequences(ValueType element, Values values, long count) throws IOException {
    if (!(values instanceof Values.Sequences(List<Values> items)) || items.size() != count) {
      throw mismatch(count + " sequences");
    }
    var out = new Bytes();
    for (Values item : items) {
      long length = count(element, item);
      if (length == 0) {
        out.u64(0).u64(0);
      } else {
        addSequence(out, length, encode(element, item, length));
      }
    }
    return out.toArray();
  }

  private static long count(ValueType type, Values values) {
    if (type instanceof ValueType.FixedArray(Shape shape, ValueType element)) {
      return count(element, values) / shape.elementCount();
    }
    return switch (values) {
      case Numbers numbers ->
          numbers.count() / (type instanceof ValueType.Opaque opaque ? opaque.sizeBytes() : 1);
      case Values.Texts(List<String> strings) -> strings.size();
      case Values.Sequences(List<Values> items) -> items.size();
      case Values.Records records -> {
        if (!(type instanceof ValueType.Compound compound)) {
          throw mismatch(type.toString());
        }
        ValueType.Member first = compound.members().getFirst();
        yield count(first.type(), column(records, first));
      }
    };
  }

  private byte[] records(ValueType.Compound type, Values values, long count) throws IOException {
    int rowBytes = (int) type.sizeBytes();
    byte[] rows = new byte[Math.toIntExact(count * rowBytes)];
    for (ValueType.Member member : type.members()) {
      byte[] column = encode(member.type(), column(values, member), count);
      int width = (int) TypeEncoder.sizeBytes(member.type());
      for (int i = 0; i < count; i++) {
        System.arraycopy(column, i * width, rows, i * rowBytes + (int) member.offsetBytes(), width);
      }
    }
    return rows;
  }

  private static Values column(Values values, ValueType.Member member) {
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
