package io.hyperslab.cdf.classic;

import io.hyperslab.RangeException;
import io.hyperslab.internal.arrays.format.DefaultFill;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A variable in the header. Its offset counts from the start of its section, the fixed variables or
 * a record, so that it stays true when the section moves.
 */
final class StoredVariable {
  static final int MAX_RANK = 1024;

  final NcType type;
  final List<StoredDimension> axes;
  final boolean isRecord;

  /** The bytes of the whole variable, or of one of its records, less padding. */
  final long slabBytes;

  long offsetBytes;
  final Map<String, ClassicAttribute> attributes;

  private Name name;
  private Variable variable;
  private volatile Shape shape;

  /** Describes a variable, or throws ArithmeticException if its size overflows. */
  StoredVariable(
      Name name,
      NcType type,
      List<StoredDimension> axes,
      Encoding encoding,
      Map<String, ClassicAttribute> attributes,
      long offsetBytes) {
    this.name = name;
    this.type = type;
    this.axes = axes;
    this.attributes = attributes;
    this.offsetBytes = offsetBytes;
    isRecord = startsWithRecord(axes);
    long[] lengths = new long[axes.size()];
    long bytes = type.sizeBytes;
    for (int axis = isRecord ? 1 : 0; axis < lengths.length; axis++) {
      lengths[axis] = axes.get(axis).length;
      bytes = Math.multiplyExact(bytes, lengths[axis]);
    }
    slabBytes = bytes;
    shape = Shape.of(lengths);
    variable = describe(name, type, axes, encoding);
  }

  static boolean startsWithRecord(List<StoredDimension> axes) {
    return !axes.isEmpty() && axes.getFirst().isRecord();
  }

  private static Variable describe(
      Name name, NcType type, List<StoredDimension> axes, Encoding encoding) {
    var dimensions = new ArrayList<Dimension>(axes.size());
    for (StoredDimension axis : axes) {
      dimensions.add(axis.dimension());
    }
    return new Variable(name.path(), ValueType.of(type.primitive), dimensions, encoding);
  }

  Name name() {
    return name;
  }

  Variable variable() {
    return variable;
  }

  /** Takes a new name, and the current names of its dimensions. */
  void rename(Name newName) {
    name = newName;
    variable = describe(newName, type, axes, variable.encoding());
  }

  long paddedBytes() {
    return Sections.align(slabBytes, 4);
  }

  Shape shape(long records) {
    Shape known = shape;
    if (isRecord && known.length(0) != records) {
      long[] lengths = known.lengths();
      lengths[0] = records;
      known = Shape.of(lengths);
      shape = known;
    }
    return known;
  }

  /** Returns the distance in the file between neighbours along each axis. */
  long[] stridesBytes(long recordStrideBytes) {
    long[] strides = new long[axes.size()];
    long stride = type.sizeBytes;
    for (int axis = strides.length - 1; axis >= 0; axis--) {
      strides[axis] = axis == 0 && isRecord ? recordStrideBytes : stride;
      stride *= axes.get(axis).length;
    }
    return strides;
  }

  /** Returns {@code _FillValue}, in the variable's type even if the file has it in another. */
  Numbers fillValue() {
    ClassicAttribute own = attributes.get(Attribute.FILL_VALUE);
    if (own == null
        || own.values().count() != 1
        || (own.type() == NcType.CHAR) != (type == NcType.CHAR)) {
      return DefaultFill.of(type.primitive).orElseThrow();
    }
    try {
      return own.type() == type ? own.values() : own.values().as(type.primitive);
    } catch (RangeException noElementCanEqualIt) {
      return DefaultFill.of(type.primitive).orElseThrow();
    }
  }
}
