package io.hyperslab.h5.edit;

import static java.util.Objects.requireNonNull;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.encode.Bytes;
import io.hyperslab.h5.encode.Commit;
import io.hyperslab.h5.encode.HeaderWriter;
import io.hyperslab.h5.encode.MessageBodies;
import io.hyperslab.h5.encode.TypeEncoder;
import io.hyperslab.h5.filter.Pipeline;
import io.hyperslab.h5.message.NetCdfNames;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Keeps dimension scales in step with the dimensions. A variable that has the name of its first
 * dimension is that dimension's scale. In netCDF-4 a dimension with no such variable gets a
 * placeholder, and any other variable of its name a disguised link.
 */
final class Scales {

  private final Model model;

  Scales(Model model) {
    this.model = model;
  }

  /** Refuses a change that would have to rewrite a scale, or its users, and cannot. */
  void requireChangeable(@Nullable DimensionNode axis) throws UnsupportedFeatureException {
    if (axis != null) {
      model.requireChangeable(axis.scale);
      for (DatasetNode user : axis.users) {
        model.requireChangeable(user);
      }
    }
  }

  /** Leaves a dimension with no scale, and its name free for the variable that has it. */
  void release(DimensionNode axis) {
    DatasetNode scale = axis.scale;
    axis.scale = null;
    if (scale != null && scale.isPlaceholder) {
      axis.folder.links.remove(scale.linkName);
      model.touch(axis.folder);
    } else if (scale != null) {
      List.of(
              NetCdfNames.CLASS,
              NetCdfNames.NAME,
              NetCdfNames.REFERENCE_LIST,
              NetCdfNames.DIMENSION_ID)
          .forEach(name -> drop(scale, name));
    }
    if (model.find(axis.dimension().path()) instanceof DatasetNode namesake) {
      model.relink(namesake, namesake.name);
    }
  }

  /** Gives a dimension that has no scale the one that it should have. */
  void bind(DimensionNode axis) throws UnsupportedFeatureException {
    DatasetNode namesake =
        model.find(axis.dimension().path()) instanceof DatasetNode found ? found : null;
    if (namesake != null && isCoordinate(namesake, axis)) {
      axis.scale = namesake;
    } else if (model.netCdf) {
      if (namesake != null) {
        model.relink(namesake, NetCdfNames.NON_COORDINATE + namesake.name);
      }
      axis.scale = placeholder(axis);
    }
    if (axis.scale != null) {
      label(axis.scale, axis);
    }
    axis.users.forEach(this::attach);
  }

  private boolean isCoordinate(DatasetNode dataset, DimensionNode axis) {
    return dataset.axes.indexOf(axis) == 0 && (model.netCdf || dataset.axes.size() == 1);
  }

  private DatasetNode placeholder(DimensionNode axis) throws UnsupportedFeatureException {
    Dimension dimension = axis.dimension();
    var variable =
        new Variable(
            dimension.path(),
            ValueType.of(Primitive.FLOAT32),
            List.of(dimension),
            Encoding.defaults());
    var dataset =
        new DatasetNode(
            axis.folder,
            Encodings.effective(variable),
            Arrays.asList(axis),
            Pipeline.NONE,
            new HeaderWriter());
    dataset.isPlaceholder = true;
    dataset.shape = Shape.of(axis.length);
    model.link(dataset);
    return dataset;
  }

  private void label(DatasetNode scale, DimensionNode axis) {
    String label =
        scale.isPlaceholder
            ? String.format(Locale.ROOT, "%s%10d", NetCdfNames.NO_VARIABLE, axis.length)
            : axis.name;
    note(
        scale,
        NetCdfNames.CLASS,
        _ -> StoredAttribute.terminatedText(NetCdfNames.CLASS, NetCdfNames.SCALE));
    note(scale, NetCdfNames.NAME, _ -> StoredAttribute.terminatedText(NetCdfNames.NAME, label));
    if (model.netCdf) {
      noteIntegers(scale, NetCdfNames.DIMENSION_ID, Shape.of(), List.of(axis));
    }
  }

  /** Points a dataset to its dimensions' scales, and them back to it. */
  void attach(DatasetNode dataset) {
    if (model.netCdf && !dataset.axes.isEmpty()) {
      noteIntegers(dataset, NetCdfNames.COORDINATES, Shape.of(dataset.axes.size()), dataset.axes);
    }
    boolean hasScale = false;
    for (DimensionNode axis : dataset.axes) {
      if (axis != null && axis.scale != null) {
        hasScale = true;
        if (axis.users.stream().allMatch(DatasetNode::isScale)) {
          drop(axis.scale, NetCdfNames.REFERENCE_LIST);
        } else {
          note(axis.scale, NetCdfNames.REFERENCE_LIST, commit -> referenceList(commit, axis));
        }
      }
    }
    // HDF5 attaches no scale to a scale.
    if (hasScale && !dataset.isScale()) {
      note(dataset, NetCdfNames.DIMENSION_LIST, commit -> dimensionList(commit, dataset));
    } else {
      drop(dataset, NetCdfNames.DIMENSION_LIST);
    }
  }

  private static byte[] dimensionList(Commit commit, DatasetNode dataset) throws IOException {
    var lists = new Bytes();
    for (DimensionNode axis : dataset.axes) {
      if (axis == null || axis.scale == null) {
        lists.u64(0).u64(0);
      } else {
        byte[] reference = new Bytes().u64(axis.scale.header.address(commit)).toArray();
        commit.values().addSequence(lists, 1, reference);
      }
    }
    byte[] space = MessageBodies.dataspace(Shape.of(dataset.axes.size()));
    return MessageBodies.attribute(
        NetCdfNames.DIMENSION_LIST, TypeEncoder.references(), space, lists.toArray());
  }

  private static byte[] referenceList(Commit commit, DimensionNode axis) {
    var users = new Bytes();
    int count = 0;
    for (DatasetNode user : axis.users) {
      for (int i = 0; !user.isScale() && i < user.axes.size(); i++) {
        if (axis.equals(user.axes.get(i))) {
          users.u64(user.header.address(commit)).u64(i);
          count++;
        }
      }
    }
    byte[] space = MessageBodies.dataspace(Shape.of(count));
    return MessageBodies.attribute(
        NetCdfNames.REFERENCE_LIST, TypeEncoder.scaleUser(), space, users.toArray());
  }

  private void noteIntegers(
      DatasetNode owner, String name, Shape shape, List<? extends @Nullable DimensionNode> axes) {
    var ids = new Bytes();
    axes.forEach(axis -> ids.u32(requireNonNull(axis).id));
    note(
        owner,
        name,
        _ -> {
          byte[] type = TypeEncoder.encode(ValueType.of(Primitive.INT32));
          return MessageBodies.attribute(name, type, MessageBodies.dataspace(shape), ids.toArray());
        });
  }

  /** Sets a bookkeeping attribute, unless a user of plain HDF5 has set one of that name. */
  private void note(ObjectNode owner, String name, StoredAttribute.Encoder encoder) {
    StoredAttribute old = owner.attributes.get(name);
    if (old == null || old.value == null) {
      owner.attributes.put(name, new StoredAttribute(null, encoder));
      model.touch(owner);
    }
  }

  private void drop(ObjectNode owner, String name) {
    StoredAttribute old = owner.attributes.get(name);
    if (old != null && old.value == null) {
      owner.attributes.remove(name);
      model.touch(owner);
    }
  }
}
