package io.hyperslab.h5.view;

import io.hyperslab.h5.data.StoredArray;
import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.filter.BitRound;
import io.hyperslab.h5.message.AttributeMessage;
import io.hyperslab.h5.message.DataspaceMessage;
import io.hyperslab.h5.message.DatatypeMessage;
import io.hyperslab.h5.object.Dataset;
import io.hyperslab.h5.object.H5Object;
import io.hyperslab.h5.value.ValueTypes;
import io.hyperslab.h5.value.Verbatim;
import io.hyperslab.internal.arrays.format.DefaultFill;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/** A dataset under one of its paths, and what reading it needs. Any thread may call. */
public final class OpenVariable {
  private final Dataset dataset;
  private final Dimensions dimensions;
  private final Variable variable;
  private final ScaleMarks marks;
  private volatile @Nullable Shape shape;
  private volatile @Nullable StoredArray array;

  OpenVariable(String path, H5Object object, Conventions view, Dimensions dimensions)
      throws IOException {
    this.dimensions = dimensions;
    dataset = object.dataset();
    DataspaceMessage space = dataset.space();
    var place = new Group(path);
    var user = new GroupScales.User(place.name(), ScaleMarks.of(object, view), space.shape());
    marks = user.marks();
    var axes = new ArrayList<Dimension>();
    for (int axis = 0; axis < space.shape().rank(); axis++) {
      Dimension named = marks.isEmpty() ? null : dimensions.ofAxis(place.parent(), user, axis);
      Dimension anonymous =
          space.isUnlimited(axis)
              ? Dimension.anonymousUnlimited()
              : Dimension.anonymous(space.shape().length(axis));
      axes.add(named == null ? anonymous : named);
    }
    boolean isCharacter =
        dataset.type() instanceof DatatypeMessage.Text text
            && text.sizeBytes() == 1
            && (text.isCString() || view == Conventions.NETCDF4);
    ValueType type = isCharacter ? ValueType.of(Primitive.CHAR) : ValueTypes.of(dataset.type());
    int bits = view.hasDimensions() ? keptBits(object, type) : 0;
    variable = new Variable(path, type, axes, dataset.encoding().withBitRound(bits));
  }

  /** Returns the bits to which netCDF's attribute says that writes round, or else 0. */
  private static int keptBits(H5Object object, ValueType type) throws IOException {
    int most = BitRound.mostBits(type);
    AttributeMessage stated =
        most == 0 ? null : object.attributes().find(Encoding.BIT_ROUND_ATTRIBUTE);
    if (stated != null
        && stated.type() instanceof DatatypeMessage.FixedPoint
        && new AttributeDecoder(object.source(), Long::toString, Conventions.OWN).values(stated)
            instanceof Numbers bits
        && bits.count() == 1
        && bits.getDouble(0) > 0
        && bits.getDouble(0) <= most) {
      return (int) bits.getLong(0);
    }
    return 0;
  }

  /** Returns what the attributes say about dimensions. */
  public ScaleMarks marks() {
    return marks;
  }

  /** Returns the description that users see. */
  public Variable variable() {
    return variable;
  }

  /** Returns the messages. */
  public Dataset dataset() {
    return dataset;
  }

  /** Returns the dataset's extent, but on an unlimited dimension that dimension's length. */
  Shape shape() throws IOException {
    Shape known = shape;
    if (known == null) {
      long[] lengths = dataset.space().shape().lengths();
      for (int axis = 0; axis < lengths.length; axis++) {
        Dimension dimension = variable.dimensions().get(axis);
        if (!dimension.isAnonymous() && dimensions.binds(dimension)) {
          lengths[axis] = Math.max(lengths[axis], dimensions.length(dimension));
        }
      }
      var place = new Cursor(dataset.source(), new byte[0], dataset.address(), "a variable");
      known = DataspaceMessage.shape(lengths, dataset.type().sizeBytes(), place);
      shape = known;
    }
    return known;
  }

  /** Returns all that reading the elements needs. */
  public StoredArray array() throws IOException {
    StoredArray known = array;
    if (known == null) {
      known = dataset.open(variable.path(), unwritten());
      array = known;
    }
    return known;
  }

  /** A variable that is shorter than its dimension has netCDF's fill value there, if no other. */
  private byte[] unwritten() throws IOException {
    byte[] stored = dataset.fillBytes();
    Verbatim element = Verbatim.of(dataset.type());
    Numbers standard = variable.type().primitive().flatMap(DefaultFill::of).orElse(null);
    if (stored.length > 0
        || element == null
        || standard == null
        || shape().equals(dataset.space().shape())) {
      return stored;
    }
    byte[] bytes = new byte[dataset.type().sizeBytes()];
    standard
        .primitive()
        .over(standard.bits())
        .pack(MemorySegment.ofArray(bytes), 0, element.order());
    return bytes;
  }
}
