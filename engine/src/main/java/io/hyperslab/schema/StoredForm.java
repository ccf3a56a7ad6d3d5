package io.hyperslab.schema;

import io.hyperslab.pack.Shape;
import java.io.Serializable;
import java.nio.ByteOrder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How HDF5 and netCDF-4 store a variable, attribute, named type or group, beyond what its type and
 * encoding say. None of it changes the values that are read. What does not apply to an object is
 * ignored, and the classic formats ignore it all. Immutable.
 */
public final class StoredForm implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final StoredForm DEFAULTS = new StoredForm(new Parts());

  /** What follows a string that is shorter than its room. */
  public enum Padding {
    /** A NUL, as in C. A string that fills its room has none. */
    NUL_TERMINATED,
    /** NULs, as in NumPy. */
    NUL_PADDED,
    /** Spaces, as in Fortran. */
    SPACE_PADDED
  }

  /** What a string's bytes are marked as. They are stored the same either way. */
  public enum CharacterSet {
    /** ASCII. */
    ASCII,
    /** UTF-8. */
    UTF8
  }

  /** The order in which names or attributes are listed. */
  public enum ListOrder {
    /** By name: the order of creation is not recorded. */
    BY_NAME,
    /** In the order of creation. */
    BY_CREATION,
    /** In the order of creation, which has an index too, as in netCDF-4. */
    INDEXED
  }

  /** Changed only before a form takes it. */
  private static final class Parts implements Serializable {
    private static final long serialVersionUID = 1L;

    @Nullable Boolean isBigEndian;
    @Nullable Padding padding;
    @Nullable CharacterSet characterSet;
    @Nullable Numbers datatypeMessage;
    @Nullable String namedType;
    @Nullable Shape shape;
    @Nullable Shape maximum;
    @Nullable Values fillValue;
    @Nullable ListOrder linkOrder;
    @Nullable ListOrder attributeOrder;
    boolean nullSpace;
    boolean statesFill;
    boolean compact;
    boolean sparse;

    Parts() {}

    Parts(Parts other) {
      isBigEndian = other.isBigEndian;
      padding = other.padding;
      characterSet = other.characterSet;
      datatypeMessage = other.datatypeMessage;
      namedType = other.namedType;
      shape = other.shape;
      maximum = other.maximum;
      fillValue = other.fillValue;
      linkOrder = other.linkOrder;
      attributeOrder = other.attributeOrder;
      nullSpace = other.nullSpace;
      statesFill = other.statesFill;
      compact = other.compact;
      sparse = other.sparse;
    }

    @Nullable ByteOrder order() {
      if (isBigEndian == null) {
        return null;
      }
      return isBigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
    }

    Map<String, Object> stated() {
      var all = new LinkedHashMap<String, @Nullable Object>();
      all.put("order", order());
      all.put("padding", padding);
      all.put("characterSet", characterSet);
      all.put("datatypeMessage", datatypeMessage);
      all.put("namedType", namedType);
      all.put("shape", shape);
      all.put("maximum", maximum);
      all.put("fillValue", fillValue);
      all.put("linkOrder", linkOrder);
      all.put("attributeOrder", attributeOrder);
      all.put("nullSpace", nullSpace);
      all.put("statesFill", statesFill);
      all.put("compact", compact);
      all.put("sparse", sparse);

      var stated = new LinkedHashMap<String, Object>();
      all.forEach((name, value) -> {
        if (value != null && !value.equals(false)) {
          stated.put(name, value);
        }
      });
      return stated;
    }
  }

  private final Parts parts;

  private StoredForm(Parts parts) {
    this.parts = parts;
  }

  /** Returns the form that states nothing. */
  public static StoredForm defaults() {
    return DEFAULTS;
  }

  /** Stores all numbers in this byte order. The default is little-endian. */
  public StoredForm withByteOrder(ByteOrder order) {
    var next = new Parts(parts);
    next.isBigEndian = order == ByteOrder.BIG_ENDIAN;
    next.datatypeMessage = null;
    return new StoredForm(next);
  }

  /** Pads and marks all strings in this way. The default is NUL-padded UTF-8. */
  public StoredForm withStrings(Padding padding, CharacterSet characterSet) {
    var next = new Parts(parts);
    next.padding = padding;
    next.characterSet = characterSet;
    next.datatypeMessage = null;
    return new StoredForm(next);
  }

  /**
   * Stores the type as these bytes, which are a datatype message of the HDF5 specification for
   * 8-byte addresses. They must describe the object's type. This states what no other method can,
   * such as odd widths, and holds until {@link #withByteOrder} or {@link #withStrings} is called.
   */
  public StoredForm withDatatypeMessage(Numbers bytes) {
    var next = new Parts(parts);
    next.datatypeMessage = bytes;
    return new StoredForm(next);
  }

  /** Shares the named type at a path, which then decides how elements are stored. */
  public StoredForm withNamedType(String path) {
    var next = new Parts(parts);
    next.namedType = Paths.named(path, "type");
    return new StoredForm(next);
  }

  /** Stores a variable or attribute that has no elements with a null dataspace, h5py's Empty. */
  public StoredForm withNullSpace() {
    var next = new Parts(parts);
    next.nullSpace = true;
    return new StoredForm(next);
  }

  /** Starts a variable's anonymous unlimited axes at these lengths instead of 0. */
  public StoredForm withShape(Shape shape) {
    var next = new Parts(parts);
    next.shape = shape;
    return new StoredForm(next);
  }

  /** Lets other libraries grow a chunked variable's fixed axes to these lengths. */
  public StoredForm withMaximum(Shape maximum) {
    var next = new Parts(parts);
    next.maximum = maximum;
    return new StoredForm(next);
  }

  /** Gives a dataset one value for its unwritten elements, with no attribute that says so. */
  public StoredForm withFillValue(Values value) {
    var next = new Parts(parts);
    next.fillValue = value;
    next.statesFill = true;
    return new StoredForm(next);
  }

  /** Leaves unwritten elements zero, whatever {@code _FillValue} says. */
  public StoredForm withoutFillValue() {
    var next = new Parts(parts);
    next.fillValue = null;
    next.statesFill = true;
    return new StoredForm(next);
  }

  /** Moves a variable of at most 65,531 bytes, without chunks, into its header at closing. */
  public StoredForm compact() {
    var next = new Parts(parts);
    next.compact = true;
    return new StoredForm(next);
  }

  /**
   * Gives a variable space only where it is written. With several ranks the first write gives it
   * all its space, and so must be collective.
   */
  public StoredForm sparse() {
    var next = new Parts(parts);
    next.sparse = true;
    return new StoredForm(next);
  }

  /** Lists a group's names in this order. The default is that of creation. */
  public StoredForm withLinkOrder(ListOrder order) {
    var next = new Parts(parts);
    next.linkOrder = order;
    return new StoredForm(next);
  }

  /** Lists the attributes in this order. The default is that of creation. */
  public StoredForm withAttributeOrder(ListOrder order) {
    var next = new Parts(parts);
    next.attributeOrder = order;
    return new StoredForm(next);
  }

  /** Returns the byte order of the numbers, if it is stated. */
  public Optional<ByteOrder> byteOrder() {
    return Optional.ofNullable(parts.order());
  }

  /** Returns how strings are padded, if it is stated. */
  public Optional<Padding> padding() {
    return Optional.ofNullable(parts.padding);
  }

  /** Returns what strings are marked as, if it is stated. */
  public Optional<CharacterSet> characterSet() {
    return Optional.ofNullable(parts.characterSet);
  }

  /** Returns HDF5's own description of the type, if there is one. */
  public Optional<Numbers> datatypeMessage() {
    return Optional.ofNullable(parts.datatypeMessage);
  }

  /** Returns the path of the named type that is shared, if one is. */
  public Optional<String> namedType() {
    return Optional.ofNullable(parts.namedType);
  }

  /** Returns the shape that a variable starts with, if it is stated. */
  public Optional<Shape> shape() {
    return Optional.ofNullable(parts.shape);
  }

  /** Returns how far fixed axes could grow, if it is stated. */
  public Optional<Shape> maximum() {
    return Optional.ofNullable(parts.maximum);
  }

  /** Returns the dataset's own fill value, if it is stated to have one. */
  public Optional<Values> fillValue() {
    return Optional.ofNullable(parts.fillValue);
  }

  /** Returns how a group's names are listed, if it is stated. */
  public Optional<ListOrder> linkOrder() {
    return Optional.ofNullable(parts.linkOrder);
  }

  /** Returns how the attributes are listed, if it is stated. */
  public Optional<ListOrder> attributeOrder() {
    return Optional.ofNullable(parts.attributeOrder);
  }

  /** Tells whether the dataspace is null. */
  public boolean hasNullSpace() {
    return parts.nullSpace;
  }

  /** Tells whether {@link #fillValue}, present or not, overrules {@code _FillValue}. */
  public boolean statesFill() {
    return parts.statesFill;
  }

  /** Tells whether the elements lie in the object's header. */
  public boolean isCompact() {
    return parts.compact;
  }

  /** Tells whether space is given only where elements are written. */
  public boolean isSparse() {
    return parts.sparse;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof StoredForm that && parts.stated().equals(that.parts.stated());
  }

  @Override
  public int hashCode() {
    return parts.stated().hashCode();
  }

  @Override
  public String toString() {
    return parts.stated().toString();
  }
}
