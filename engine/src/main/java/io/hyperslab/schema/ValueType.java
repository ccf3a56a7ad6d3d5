package io.hyperslab.schema;

import io.hyperslab.RangeException;
import io.hyperslab.internal.arrays.convert.Elements;
import io.hyperslab.internal.arrays.convert.FloatLayout;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** The type of one element of a variable or attribute, whatever its byte order in the file. */
public sealed interface ValueType extends Serializable {
  /** Returns the type of a plain number or character. */
  static ValueType of(Primitive primitive) {
    return new Atomic(primitive);
  }

  /** Returns the type of truth values, which is the enumeration that h5py reads as such. */
  static Enumeration bool() {
    return Enumeration.of(Primitive.INT8, "FALSE", "TRUE");
  }

  /** Returns the number that an element is stored as, if it is one. */
  default Optional<Primitive> primitive() {
    return Optional.empty();
  }

  /**
   * Returns the layout of an element, if it has a fixed size and no pointers. Only such elements
   * can be moved through a {@code Slab}, whose packed stream then holds this datatype's.
   */
  default Optional<Datatype> datatype() {
    return primitive().map(Datatype.class::cast);
  }

  /**
   * A number or a character, read as {@link Numbers}.
   *
   * @param stored the primitive in the file
   */
  record Atomic(Primitive stored) implements ValueType {
    @Override
    public Optional<Primitive> primitive() {
      return Optional.of(stored);
    }

    // A record's own equals and hashCode are linked on first use, which slows a first write.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Atomic that && stored == that.stored;
    }

    @Override
    public int hashCode() {
      return stored.hashCode();
    }

    @Override
    public String toString() {
      return stored.toString();
    }
  }

  /**
   * UTF-8 text padded to a fixed size, read as {@link Values.Texts}.
   *
   * @param sizeBytes the room for each string
   */
  record FixedString(int sizeBytes) implements ValueType {
    @Override
    public Optional<Datatype> datatype() {
      return Optional.of(Datatype.contiguous(sizeBytes, Primitive.CHAR));
    }
  }

  /** UTF-8 text of any length, read as {@link Values.Texts}. */
  record VariableString() implements ValueType {}

  /**
   * An integer with named values, read as {@link Numbers}.
   *
   * @param base the integer type
   * @param constants each name's value, in the file's order
   */
  record Enumeration(Primitive base, SequencedMap<String, Long> constants) implements ValueType {
    /** Copies the constants. */
    public Enumeration {
      constants = Collections.unmodifiableSequencedMap(new LinkedHashMap<>(constants));
    }

    /** Returns the enumeration whose labels stand for 0, 1, 2 and so on. */
    public static Enumeration of(Primitive base, String... labels) {
      var constants = new LinkedHashMap<String, Long>();
      for (String label : labels) {
        if (constants.put(label, (long) constants.size()) != null) {
          throw new IllegalArgumentException("the label '" + label + "' comes twice");
        }
      }
      return new Enumeration(base, constants);
    }

    /**
     * Returns the label of each number.
     *
     * @throws RangeException if one has none
     */
    public List<String> labels(Numbers numbers) throws RangeException {
      var byValue = new HashMap<Long, String>();
      constants.forEach((label, value) -> byValue.putIfAbsent(value, label));
      var labels = new ArrayList<String>(numbers.count());
      for (long value : numbers.toLongs()) {
        String label = byValue.get(value);
        if (label == null) {
          throw new RangeException(
              "element %s is %s, which has no label in its enumeration"
                  .formatted(labels.size(), value));
        }
        labels.add(label);
      }
      return labels;
    }

    /**
     * Returns the number of each label, in the base type.
     *
     * @throws RangeException if one is not a label of this enumeration
     */
    public Numbers numbers(List<String> labels) throws RangeException {
      var bits = MemorySegment.ofArray(new byte[Math.toIntExact(labels.size() * base.sizeBytes())]);
      long index = 0;
      for (String label : labels) {
        Long value = constants.get(label);
        if (value == null) {
          throw new RangeException(
              "element %s is '%s', which is no label of its enumeration".formatted(index, label));
        }
        Elements.setLong(base, bits, index++, value);
      }
      return Numbers.of(base, bits);
    }

    @Override
    public Optional<Primitive> primitive() {
      return Optional.of(base);
    }
  }

  /**
   * A word of flags, read as {@link Numbers}.
   *
   * @param base the unsigned integer of the same size
   */
  record BitField(Primitive base) implements ValueType {
    @Override
    public Optional<Primitive> primitive() {
      return Optional.of(base);
    }
  }

  /**
   * One field of a {@link Compound}.
   *
   * @param name the field's name
   * @param offsetBytes where it starts in the stored element
   * @param type its type
   */
  record Member(String name, long offsetBytes, ValueType type) implements Serializable {}

  /**
   * A structure of named fields, read as {@link Values.Records}.
   *
   * @param members the fields, in order
   * @param sizeBytes the size of the stored element, padding included
   */
  record Compound(List<Member> members, long sizeBytes) implements ValueType {
    /** Copies the members. */
    public Compound {
      members = List.copyOf(members);
    }

    /** Starts a compound whose members lie end to end, as NumPy's do. */
    public static CompoundBuilder builder() {
      return new CompoundBuilder();
    }

    @Override
    public Optional<Datatype> datatype() {
      long[] ones = new long[members.size()];
      long[] offsetsBytes = new long[members.size()];
      Datatype[] types = new Datatype[members.size()];
      for (int i = 0; i < types.length; i++) {
        Optional<Datatype> type = members.get(i).type().datatype();
        if (type.isEmpty()) {
          return type;
        }
        ones[i] = 1;
        offsetsBytes[i] = members.get(i).offsetBytes();
        types[i] = type.get();
      }
      return Optional.of(
          Datatype.resized(0, sizeBytes, Datatype.struct(ones, offsetsBytes, types)));
    }
  }

  /**
   * A small array inside each element, read as its own elements' values, row-major, end to end.
   *
   * @param shape the inner array's shape
   * @param element the inner array's element type
   */
  record FixedArray(Shape shape, ValueType element) implements ValueType {
    @Override
    public Optional<Datatype> datatype() {
      return element.datatype().map(type -> Datatype.contiguous(shape.elementCount(), type));
    }
  }

  /**
   * A list of any length inside each element, read as {@link Values.Sequences}.
   *
   * @param element the type of the list's items
   */
  record Sequence(ValueType element) implements ValueType {}

  /**
   * Uninterpreted bytes, read as {@link Numbers} of {@code BYTE}, end to end. A float that is wider
   * than a double is shown in this way too; see {@link #isFloat}.
   *
   * @param sizeBytes the size of an element
   * @param tag the writer's description of the bytes
   */
  record Opaque(int sizeBytes, String tag) implements ValueType {
    @Override
    public Optional<Datatype> datatype() {
      return Optional.of(Datatype.contiguous(sizeBytes, Primitive.BYTE));
    }

    /** Tells whether each element is a float wider than a double, such as C's long double. */
    public boolean isFloat() {
      return FloatLayout.of(sizeBytes, tag).isPresent();
    }

    /**
     * Returns the doubles nearest to the floats whose bytes {@code readValues} gave.
     *
     * @throws RangeException if one is too large
     * @throws IllegalStateException unless this {@link #isFloat}
     */
    public double[] toDoubles(Numbers bytes) throws RangeException {
      return FloatLayout.of(sizeBytes, tag)
          .orElseThrow(() -> new IllegalStateException(this + " holds no floats"))
          .toDoubles(bytes.bits());
    }
  }

  /** A pointer to a group or variable, read as {@link Values.Texts}: its path, or "" for null. */
  record Reference() implements ValueType {}

  /**
   * A type that can be listed but not read.
   *
   * @param description what the file calls it
   */
  record Unsupported(String description) implements ValueType {}
}
