package io.hyperslab.h5.edit;

import static java.util.Objects.requireNonNull;

import io.hyperslab.h5.encode.Bytes;
import io.hyperslab.h5.encode.MessageBodies;
import io.hyperslab.h5.encode.TypeEncoder;
import io.hyperslab.h5.message.NetCdfNames;
import io.hyperslab.h5.view.Scale;
import io.hyperslab.h5.view.ScaleMarks;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.ValueType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * The numbers by which netCDF-4 variables name their dimensions. In old files the scales have none,
 * and netCDF-C counts them as it meets them. Those numbers are written down before anything is done
 * that could change the count.
 */
final class DimensionNumbers {
  private final Model model;
  private final List<DimensionNode> unwritten = new ArrayList<>();
  private int next = -1;

  DimensionNumbers(Model model) {
    this.model = model;
  }

  /** Learns every dimension's number, which takes a search of the file; returns the first free. */
  int prepare() throws IOException {
    if (next < 0) {
      int count = 0;
      unwritten.clear();
      boolean hasAny = model.netCdf && model.root.stored != null;
      for (Scale scale : hasAny ? model.base().dimensions().all() : List.<Scale>of()) {
        Dimension dimension = scale.dimension();
        if (scale.marks().id() != ScaleMarks.NO_ID) {
          count = (int) Math.max(count, scale.marks().id() + 1);
        } else if (model.adopt(dimension.parent().path()) instanceof GroupNode group) {
          DimensionNode axis = requireNonNull(group.storedAxis(dimension.name()));
          requireNonNull(axis.scale).prepareAttributes();
          axis.id = count++;
          unwritten.add(axis);
        }
      }
      next = count;
    }
    return next;
  }

  /** Notes that a dimension's number is about to be stored somewhere. */
  void apply(DimensionNode used) throws IOException {
    next = next < 0 ? next : Math.max(next, used.id + 1);
    for (DimensionNode axis : unwritten) {
      DatasetNode scale = requireNonNull(axis.scale);
      scale.attributes().put(NetCdfNames.DIMENSION_ID, of(axis));
      model.touch(scale);
      model.changes().numbered(scale);
    }
    unwritten.clear();
  }

  /** Returns the attribute by which a scale gives its number. */
  static StoredAttribute of(DimensionNode axis) throws IOException {
    return integers(NetCdfNames.DIMENSION_ID, Shape.of(), new Bytes().u32(axis.id));
  }

  /** Returns the attribute by which a variable names its dimensions, of which none is missing. */
  static StoredAttribute of(DatasetNode variable) throws IOException {
    var ids = new Bytes();
    for (DimensionNode axis : variable.axes) {
      ids.u32(requireNonNull(axis).id);
    }
    return integers(NetCdfNames.COORDINATES, Shape.of(variable.axes.size()), ids);
  }

  static StoredAttribute integers(String name, Shape shape, Bytes values) throws IOException {
    byte[] type = TypeEncoder.encode(ValueType.of(Primitive.INT32));
    return StoredAttribute.hidden(
        MessageBodies.attribute(name, type, MessageBodies.dataspace(shape), values.toArray()));
  }
}
