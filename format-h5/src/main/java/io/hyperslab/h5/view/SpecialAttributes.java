package io.hyperslab.h5.view;

import io.hyperslab.h5.message.AttributeMessage;
import io.hyperslab.h5.message.DataLayoutMessage;
import io.hyperslab.h5.message.DatatypeMessage;
import io.hyperslab.h5.object.Dataset;
import io.hyperslab.h5.object.H5Object;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Filter;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** States how a file and its variables are stored, in the attributes that netCDF-C makes up. */
final class SpecialAttributes {
  private static final int SZIP_METHODS = 4 | 32;

  private SpecialAttributes() {}

  static List<Attribute> of(Snapshot snapshot, Conventions view, Node owner) throws IOException {
    if (owner instanceof Variable variable) {
      return ofDataset(variable, snapshot.variable(variable).dataset());
    }
    if (!owner.equals(Group.ROOT)) {
      return List.of();
    }
    var special = new ArrayList<Attribute>();
    H5Object root = snapshot.file().root();
    AttributeMessage properties = root.attributes().find(Conventions.PROPERTIES);
    if (properties != null && view == Conventions.NETCDF4) {
      var decoder = new AttributeDecoder(root.source(), snapshot.file().references(), view);
      special.add(decoder.decode(properties));
    }
    special.add(Attribute.of("_SuperblockVersion", snapshot.file().superblock().version()));
    special.add(Attribute.of("_IsNetcdf4", view == Conventions.NETCDF4 ? 1 : 0));
    return special;
  }

  private static List<Attribute> ofDataset(Variable variable, Dataset dataset) throws IOException {
    var special = new ArrayList<Attribute>();
    special.add(Attribute.of("_Storage", storage(dataset.layout())));
    if (dataset.layout() instanceof DataLayoutMessage.Chunked chunked) {
      special.add(chunkSizes(chunked.chunk().lengths()));
    }
    Encoding encoding = dataset.encoding();
    if (encoding.checksums()) {
      special.add(Attribute.of("_Fletcher32", "true"));
    }
    if (encoding.shuffles()) {
      special.add(Attribute.of("_Shuffle", "true"));
    }
    var others = new StringJoiner("|");
    for (Filter filter : dataset.pipeline().filters()) {
      if (filter.id() == Filter.DEFLATE) {
        special.add(Attribute.of("_DeflateLevel", encoding.deflateLevel().orElse(0)));
      } else if (filter.id() != Filter.SHUFFLE && filter.id() != Filter.FLETCHER32) {
        var spelled = new StringJoiner(",").add(Integer.toString(filter.id()));
        parameters(filter).forEach(number -> spelled.add(Integer.toUnsignedString(number)));
        others.add(spelled.toString());
      }
    }
    if (others.length() > 0) {
      special.add(Attribute.of("_Filter", others.toString()));
    }
    // HDF5 insists on filling what points into a heap, and CDL takes any text for such a string.
    boolean pointsElsewhere =
        variable.type().datatype().isEmpty() || variable.type() instanceof ValueType.FixedString;
    ByteOrder order = order(dataset.type());
    if (order != null && dataset.type().sizeBytes() > 1) {
      special.add(Attribute.of("_Endianness", order == ByteOrder.BIG_ENDIAN ? "big" : "little"));
    }
    if (dataset.fillBytes().length == 0 && !pointsElsewhere) {
      special.add(Attribute.of("_NoFill", "true"));
    }
    return special;
  }

  /** Of szip's, netCDF takes only the coding method and the block; HDF5 works out the others. */
  private static List<Integer> parameters(Filter filter) {
    List<Integer> stored = filter.parameters();
    return filter.id() == Filter.SZIP && stored.size() > 2
        ? List.of(stored.get(0) & SZIP_METHODS, stored.get(1))
        : stored;
  }

  private static String storage(DataLayoutMessage layout) {
    if (layout instanceof DataLayoutMessage.Chunked) {
      return "chunked";
    }
    if (layout instanceof DataLayoutMessage.Compact) {
      return "compact";
    }
    return layout instanceof DataLayoutMessage.Virtual ? "virtual" : "contiguous";
  }

  private static Attribute chunkSizes(long[] lengths) {
    int[] narrow = new int[lengths.length];
    for (int axis = 0; axis < lengths.length; axis++) {
      if (lengths[axis] > Integer.MAX_VALUE) {
        return Attribute.of("_ChunkSizes", lengths);
      }
      narrow[axis] = (int) lengths[axis];
    }
    return Attribute.of("_ChunkSizes", narrow);
  }

  private static @Nullable ByteOrder order(DatatypeMessage type) {
    if (type instanceof DatatypeMessage.FixedPoint integer) {
      return integer.order();
    }
    return type instanceof DatatypeMessage.FloatingPoint real ? real.order() : null;
  }
}
