package io.hyperslab.schema;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.hyperslab.RangeException;
import io.hyperslab.internal.text.Utf8;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Named metadata on a group or variable.
 *
 * @param name the attribute's name
 * @param type the type of each element; netCDF's text is a list of {@code CHAR}
 * @param shape the elements' arrangement; only HDF5 keeps a rank other than 1
 * @param values the elements
 */
public record Attribute(String name, ValueType type, Shape shape, Values values)
    implements Serializable {
  /** The attribute that holds the value of a variable's unwritten elements, in every format. */
  public static final String FILL_VALUE = "_FillValue";

  /** Checks that plain numbers and strings match the type and the shape. */
  public Attribute {
    if (name.isEmpty()) {
      throw new IllegalArgumentException("an attribute needs a name");
    }
    // Not a switch on types, which is linked on first use and would slow a first write.
    boolean matches = true;
    if (type instanceof ValueType.Atomic(Primitive stored)) {
      matches =
          values instanceof Numbers numbers
              && numbers.primitive() == stored
              && numbers.count() == shape.elementCount();
    } else if (type instanceof ValueType.FixedString || type instanceof ValueType.VariableString) {
      matches =
          values instanceof Values.Texts(List<String> strings)
              && strings.size() == shape.elementCount();
    }
    if (!matches) {
      throw new IllegalArgumentException(
          "the values of attribute '%s' are not %s of shape %s".formatted(name, type, shape));
    }
  }

  /** Returns an attribute of UTF-8 text. */
  public static Attribute of(String name, String text) {
    return of(name, Numbers.of(Primitive.CHAR, MemorySegment.ofArray(Utf8.encode(text))));
  }

  /** Returns an attribute of several strings, which the classic formats cannot store. */
  public static Attribute of(String name, List<String> strings) {
    return new Attribute(
        name, new ValueType.VariableString(), Shape.of(strings.size()), new Values.Texts(strings));
  }

  /** Returns an attribute of numbers of any primitive. */
  public static Attribute of(String name, Numbers numbers) {
    return new Attribute(
        name, ValueType.of(numbers.primitive()), Shape.of(numbers.count()), numbers);
  }

  /** Returns an attribute of one truth value, which the classic formats cannot store. */
  public static Attribute of(String name, boolean value) {
    return new Attribute(name, ValueType.bool(), Shape.of(), Numbers.ofBooleans(value));
  }

  /** Returns an attribute that points to a group or variable, which only plain HDF5 can store. */
  public static Attribute reference(String name, Node target) {
    return new Attribute(
        name, new ValueType.Reference(), Shape.of(), new Values.Texts(List.of(target.path())));
  }

  /** Returns an attribute of 32-bit integers. */
  public static Attribute of(String name, int... values) {
    return of(name, Numbers.of(Slab.of(values)));
  }

  /** Returns an attribute of 64-bit integers. */
  public static Attribute of(String name, long... values) {
    return of(name, Numbers.of(Slab.of(values)));
  }

  /** Returns an attribute of floats. */
  public static Attribute of(String name, float... values) {
    return of(name, Numbers.of(Slab.of(values)));
  }

  /** Returns an attribute of doubles. */
  public static Attribute of(String name, double... values) {
    return of(name, Numbers.of(Slab.of(values)));
  }

  /**
   * Returns the text of a character attribute, less trailing NULs, or of a single string. Bytes
   * that are not UTF-8 appear as in {@link Values.Texts}.
   *
   * @throws IllegalStateException if the attribute holds anything else
   */
  public String text() {
    if (values instanceof Values.Texts(List<String> strings) && strings.size() == 1) {
      return strings.getFirst();
    }
    if (!(values instanceof Numbers characters) || characters.primitive() != Primitive.CHAR) {
      throw new IllegalStateException(
          "attribute '%s' holds %s of shape %s, not one text".formatted(name, type, shape));
    }
    byte[] bytes = characters.bits().toArray(JAVA_BYTE);
    int end = bytes.length;
    while (end > 0 && bytes[end - 1] == 0) {
      end--;
    }
    return Utf8.decode(bytes, 0, end);
  }

  /**
   * Returns the numbers of a numeric attribute. Floats wider than a double are narrowed.
   *
   * @throws IllegalStateException if the attribute holds anything else
   */
  public Numbers numbers() {
    if (values instanceof Numbers numbers && numbers.primitive() != Primitive.CHAR) {
      try {
        return type instanceof ValueType.Opaque wide && wide.isFloat()
            ? Numbers.of(Slab.of(wide.toDoubles(numbers)))
            : numbers;
      } catch (RangeException e) {
        throw new IllegalStateException("attribute '" + name + "': " + e.getMessage(), e);
      }
    }
    throw new IllegalStateException("attribute '%s' holds %s, not numbers".formatted(name, type));
  }

  /** Returns the name and the values, as CDL spells them. */
  @Override
  public String toString() {
    return SchemaText.of(this);
  }
}
