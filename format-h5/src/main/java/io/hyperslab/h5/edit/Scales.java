package io.hyperslab.h5.edit;

import static java.util.Objects.requireNonNull;

import io.hyperslab.CorruptFileException;
import io.hyperslab.h5.encode.Bytes;
import io.hyperslab.h5.encode.Commit;
import io.hyperslab.h5.encode.MessageBodies;
import io.hyperslab.h5.encode.Table;
import io.hyperslab.h5.encode.TypeEncoder;
import io.hyperslab.h5.message.NetCdfNames;
import io.hyperslab.h5.view.Conventions;
import io.hyperslab.h5.view.ScaleMarks;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps dimension scales in step with the dimensions. A variable that has the name of its first
 * dimension is that dimension's scale; a dimension with no such variable gets a placeholder. If
 * something else has its name, netCDF-4 disguises that, and plain HDF5 the placeholder.
 *
 * <p>The {@code prepare} methods may refuse, and change nothing; the others need them to have run.
 */
final class Scales {
  private static final Set<String> LABELS =
      Set.of(
          NetCdfNames.CLASS,
          NetCdfNames.NAME,
          NetCdfNames.REFERENCE_LIST,
          NetCdfNames.DIMENSION_ID);

  private final Model model;
  private final DimensionNumbers numbers;

  Scales(Model model) {
    this.model = model;
    numbers = new DimensionNumbers(model);
  }

  /** Readies the file for new dimensions, and returns the first number that is free. */
  int prepareNew() throws IOException {
    if (isGuest()) {
      model.root.prepareAttributes();
    }
    return numbers.prepare();
  }

  /** Tells whether the file's other scales are not shown as dimensions, so ours need a mark. */
  private boolean isGuest() {
    return !model.netCdf && model.view != Conventions.OWN;
  }

  /** Readies a dimension to gain or lose a variable. */
  void prepareUse(@Nullable DimensionNode axis) throws IOException {
    if (axis != null && axis.references == null) {
      DatasetNode scale = axis.scale;
      if (scale == null) {
        throw model.refusal(axis.dimension().path(), "the dimension's scale cannot be read");
      }
      scale.prepareAttributes();
      if (axis.id < 0) {
        numbers.prepare();
      }
      try {
        axis.references = new ReferenceList(ScaleMarks.referrers(requireNonNull(scale.stored)));
      } catch (CorruptFileException e) {
        throw model.refusal(scale.path(), e);
      }
    }
  }

  /**
   * Readies a dimension for a change to its name, or to what shares it. Its scale may then change
   * only if that is a variable, or if a variable is {@code arriving} under its name.
   */
  void prepareBinding(DimensionNode axis, boolean arriving) throws IOException {
    axis.folder.prepareLinks();
    prepareUse(axis);
    if (arriving || !requireNonNull(axis.scale).isPlaceholder) {
      for (DatasetNode user : axis.users()) {
        user.prepareAttributes();
        for (DimensionNode other : user.axes) {
          prepareUse(other);
        }
      }
    }
  }

  /** Refuses a name for a dimension, if its placeholder would have no name left. */
  void requireRoom(GroupNode folder, String name) throws IOException {
    String linkName = folder.linkNameOf(name);
    String what = folder.node().resolve(name);
    if (linkName != null && model.netCdf) {
      if (!(folder.target(folder.link(linkName)) instanceof DatasetNode)) {
        throw model.refusal(what, "a group, link or type and a dimension cannot share a name");
      }
    } else if (!model.netCdf
        && (name.startsWith(NetCdfNames.BARE_DIMENSION)
            || folder.linkNameOf(NetCdfNames.BARE_DIMENSION.concat(name)) != null)) {
      throw model.refusal(what, "the format keeps '" + NetCdfNames.BARE_DIMENSION + "' for itself");
    }
  }

  /** Frees a dimension's name for whatever else has it, or is about to. {@link #bind} follows. */
  void release(DimensionNode axis) throws IOException {
    DatasetNode scale = axis.scale;
    if (scale != null && scale.isPlaceholder) {
      axis.folder.relink(scale.linkName, "\0" + scale.id);
    }
    String linkName = axis.folder.linkNameOf(axis.name);
    if (linkName != null) {
      axis.folder.relink(linkName, axis.name);
    }
  }

  /** Gives a new or released dimension the scale that it should have. */
  void bind(DimensionNode axis) throws IOException {
    GroupNode folder = axis.folder;
    Table.Content link = folder.link(axis.name);
    DatasetNode old = axis.scale;
    DatasetNode scale;
    if (folder.target(link) instanceof DatasetNode namesake && isCoordinate(namesake, axis)) {
      scale = namesake;
    } else {
      if (link != null && model.netCdf) {
        folder.relink(axis.name, NetCdfNames.NON_COORDINATE + axis.name);
      }
      boolean yields = link != null && !model.netCdf;
      scale = placeholder(axis, yields ? NetCdfNames.BARE_DIMENSION + axis.name : axis.name);
    }
    if (!scale.equals(old)) {
      axis.scale = scale;
      if (old != null) {
        dismiss(old);
      }
      label(scale, axis);
      for (DatasetNode user : axis.users()) {
        attach(user);
      }
    }
  }

  private boolean isCoordinate(DatasetNode dataset, DimensionNode axis) {
    return dataset.isNamed(axis.folder, axis.name)
        && dataset.axes.indexOf(axis) == 0
        && (model.netCdf ? !dataset.axes.contains(null) : dataset.axes.size() == 1);
  }

  private DatasetNode placeholder(DimensionNode axis, String linkName) throws IOException {
    if (axis.scale != null && axis.scale.isPlaceholder) {
      axis.folder.relink(axis.scale.linkName, linkName);
      return axis.scale;
    }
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
            Encodings.effective(variable, Float.BYTES),
            ElementType.of(model, variable.type(), null),
            null,
            Arrays.asList(axis),
            true);
    if (model.netCdf) {
      dataset.shape = Shape.of(axis.length);
    }
    dataset.linkName = linkName;
    model.link(dataset);
    return dataset;
  }

  private void dismiss(DatasetNode scale) throws IOException {
    if (scale.isPlaceholder) {
      scale.folder().unlink(scale.linkName);
      scale.isDeleted = true;
      if (scale.stored == null) {
        model.changes().discard(scale);
      }
    } else if (!scale.isDeleted) {
      for (String label : LABELS) {
        drop(scale, label);
      }
      model.changes().recast(scale);
    }
  }

  private void label(DatasetNode scale, DimensionNode axis) throws IOException {
    String label = axis.name;
    if (scale.isPlaceholder) {
      String digits = Long.toString(axis.length);
      label = NetCdfNames.NO_VARIABLE.concat(" ".repeat(Math.max(0, 10 - digits.length())));
      label = label.concat(digits);
    } else {
      model.changes().recast(scale);
    }
    note(scale, NetCdfNames.CLASS, StoredAttribute.label(NetCdfNames.CLASS, NetCdfNames.SCALE));
    note(scale, NetCdfNames.NAME, StoredAttribute.label(NetCdfNames.NAME, label));
    if (model.netCdf) {
      numbers.apply(axis);
      note(scale, NetCdfNames.DIMENSION_ID, DimensionNumbers.of(axis));
    }
    markAsOurs(model.root);
    markAsOurs(scale);
    listUsers(axis);
  }

  /** Points a dataset to its dimensions' scales, and them back to it unless it is deleted. */
  void attach(DatasetNode dataset) throws IOException {
    // HDF5 attaches no scale to a scale.
    boolean attaches = !dataset.isScale() && !dataset.isDeleted;
    boolean hasScale = false;
    for (int i = 0; i < dataset.axes.size(); i++) {
      DimensionNode axis = dataset.axes.get(i);
      if (axis != null && !axis.folder.isDeleted) {
        hasScale = true;
        numbers.apply(axis);
        if (requireNonNull(axis.references).set(dataset, i, attaches)) {
          listUsers(axis);
        }
      }
    }
    if (hasScale && !dataset.isDeleted) {
      if (model.netCdf && !dataset.axes.contains(null)) {
        note(dataset, NetCdfNames.COORDINATES, DimensionNumbers.of(dataset));
      }
      if (attaches) {
        note(dataset, NetCdfNames.DIMENSION_LIST, StoredAttribute.hidden(new ScaleList(dataset)));
      } else {
        drop(dataset, NetCdfNames.DIMENSION_LIST);
      }
      markAsOurs(dataset);
    }
  }

  private void listUsers(DimensionNode axis) {
    ReferenceList users = requireNonNull(axis.references);
    if (axis.scale != null && users.isEmpty()) {
      drop(axis.scale, NetCdfNames.REFERENCE_LIST);
    } else if (axis.scale != null) {
      note(axis.scale, NetCdfNames.REFERENCE_LIST, StoredAttribute.hidden(users));
    }
  }

  /** The attribute that lists each axis's scales: those that others attached, and then ours. */
  private record ScaleList(DatasetNode dataset) implements StoredAttribute.Encoder {
    @Override
    public byte[] encode(Commit commit) throws IOException {
      var lists = new Bytes();
      for (int i = 0; i < dataset.axes.size(); i++) {
        DimensionNode axis = dataset.axes.get(i);
        var scales = new Bytes();
        for (long other : dataset.storedScales(i)) {
          if (axis == null || axis.stored == null || axis.stored.link().address() != other) {
            scales.u64(other);
          }
        }
        if (axis != null && axis.scale != null) {
          scales.u64(axis.scale.address(commit));
        }
        byte[] references = scales.toArray();
        if (references.length == 0) {
          lists.u64(0).u64(0);
        } else {
          commit.values().addSequence(lists, references.length / Long.BYTES, references);
        }
      }
      byte[] space = MessageBodies.dataspace(Shape.of(dataset.axes.size()));
      return MessageBodies.attribute(
          NetCdfNames.DIMENSION_LIST, TypeEncoder.references(), space, lists.toArray());
    }
  }

  private void markAsOurs(ObjectNode item) throws IOException {
    if (isGuest() && item.prepareAttributes().get(NetCdfNames.OWN_AXES) == null) {
      note(item, NetCdfNames.OWN_AXES, StoredAttribute.label(NetCdfNames.OWN_AXES, "1"));
    }
  }

  /** Sets a bookkeeping attribute, unless a user of plain HDF5 has set one of that name. */
  private void note(ObjectNode owner, String name, StoredAttribute attribute) {
    StoredAttribute old = owner.attributes().get(name);
    if (old == null || old.isHidden) {
      owner.attributes().put(name, attribute);
      model.touch(owner);
    }
  }

  private void drop(ObjectNode owner, String name) {
    StoredAttribute old = owner.attributes().get(name);
    if (old != null && old.isHidden) {
      owner.attributes().remove(name);
      model.touch(owner);
    }
  }
}
