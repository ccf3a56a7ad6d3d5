package io.hyperslab.h5.message;

import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.pack.Shape;
import java.io.IOException;
import java.nio.ByteOrder;
import java.util.List;

/** The type of an element as the file stores it, with one record for each class. */
public sealed interface DatatypeMessage {
  /** Describes the {@link Unreadable} type that points to a part of a dataset. */
  String REGION = "dataset region reference";

  /** Reads the message. */
  static DatatypeMessage read(Cursor in) throws IOException {
    return DatatypeParser.parse(in, 0);
  }

  /** Returns the message's bytes, less any padding after them. */
  static byte[] bytes(Cursor in) throws IOException {
    Cursor passed = in.copy();
    read(passed);
    return in.copy().bytes(passed.consumed());
  }

  /** Returns the size of a stored element, at least 1. */
  int sizeBytes();

  /** Returns roughly how much heap this description holds. */
  default long heapBytes() {
    long itemBytes = 128;
    return itemBytes
        + switch (this) {
          case Compound compound ->
              compound.members().stream()
                  .mapToLong(member -> member.name().length() + member.type().heapBytes())
                  .sum();
          case Enumeration names ->
              names.names().stream().mapToLong(name -> itemBytes + name.length()).sum();
          case VariableLength list -> list.element().heapBytes();
          case Array array -> array.element().heapBytes();
          default -> 0;
        };
  }

  /** An integer of {@code precisionBits}, which start at bit {@code offsetBits}. */
  record FixedPoint(
      int sizeBytes, ByteOrder order, boolean signed, int offsetBits, int precisionBits)
      implements DatatypeMessage {}

  /** A binary floating-point number. */
  record FloatingPoint(int sizeBytes, ByteOrder order, FloatFields fields)
      implements DatatypeMessage {}

  /**
   * Where the parts of a floating-point number lie, counted from its lowest bit.
   *
   * @param impliedOne whether the mantissa's leading 1 is left out, as IEEE 754 does
   */
  record FloatFields(
      int signAt,
      int exponentAt,
      int exponentBits,
      int mantissaAt,
      int mantissaBits,
      long bias,
      boolean impliedOne) {
    public static final FloatFields HALF = new FloatFields(15, 10, 5, 0, 10, 15, true);
    public static final FloatFields SINGLE = new FloatFields(31, 23, 8, 0, 23, 127, true);
    public static final FloatFields DOUBLE = new FloatFields(63, 52, 11, 0, 52, 1023, true);
  }

  /**
   * A string of fixed size, padded with spaces or else with NULs.
   *
   * @param isCString whether it is declared to end in a NUL, as netCDF declares its characters
   */
  record Text(int sizeBytes, boolean spacePadded, boolean isCString) implements DatatypeMessage {}

  /** A word of flags. */
  record BitField(int sizeBytes, FixedPoint bits) implements DatatypeMessage {}

  /** Uninterpreted bytes. */
  record Opaque(int sizeBytes, String tag) implements DatatypeMessage {}

  /** One field of a {@link Compound}. */
  record Member(String name, int offsetBytes, DatatypeMessage type) {}

  /** Named fields that do not overlap. A complex number reads as the fields "r" and "i". */
  record Compound(int sizeBytes, List<Member> members) implements DatatypeMessage {}

  /** An object's address; if {@code revised}, in the tagged form of HDF5 1.12. */
  record Reference(int sizeBytes, boolean revised) implements DatatypeMessage {}

  /** An integer with named values, each given as its stored bytes. */
  record Enumeration(int sizeBytes, FixedPoint base, List<String> names, Cursor values)
      implements DatatypeMessage {}

  /**
   * A count and the global heap id of that many elements.
   *
   * @param wasCharacters whether it is a string that we store for a list of characters. Its message
   *     has version 2, which means the same as the 1 that the HDF5 library gives every string.
   */
  record VariableLength(
      int sizeBytes, DatatypeMessage element, boolean isText, boolean wasCharacters)
      implements DatatypeMessage {}

  /** A small array inside each element. */
  record Array(int sizeBytes, Shape shape, DatatypeMessage element) implements DatatypeMessage {}

  /** A valid type whose values cannot be read. */
  record Unreadable(int sizeBytes, String description) implements DatatypeMessage {}
}
