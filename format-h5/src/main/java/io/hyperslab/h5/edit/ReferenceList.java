package io.hyperslab.h5.edit;

import io.hyperslab.h5.encode.Bytes;
import io.hyperslab.h5.encode.Commit;
import io.hyperslab.h5.encode.MessageBodies;
import io.hyperslab.h5.encode.TypeEncoder;
import io.hyperslab.h5.message.NetCdfNames;
import io.hyperslab.pack.Shape;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The attribute by which a scale lists the axes that it is attached to. It keeps the entries that
 * other writers made, and encodes only those that were added since the last commit.
 */
final class ReferenceList implements StoredAttribute.Encoder {
  /** An axis of the dataset that has an id; {@code node} is null if the id is its address. */
  private static final class Reference {
    final long id;
    final long axis;
    final @Nullable DatasetNode node;

    Reference(long id, long axis, @Nullable DatasetNode node) {
      this.id = id;
      this.axis = axis;
      this.node = node;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Reference that && id == that.id && axis == that.axis;
    }

    @Override
    public int hashCode() {
      return Long.hashCode(31 * id + axis);
    }
  }

  private final Set<Reference> all = new LinkedHashSet<>();
  private final List<Reference> added = new ArrayList<>();
  private @Nullable Bytes encoded;

  /** Starts with these addresses and axes, in turn. */
  ReferenceList(long[] pairs) {
    for (int i = 0; i < pairs.length; i += 2) {
      all.add(new Reference(pairs[i], pairs[i + 1], null));
    }
  }

  boolean isEmpty() {
    return all.isEmpty();
  }

  /** Lists an axis or takes it off the list, and tells whether that is a change. */
  boolean set(DatasetNode dataset, int axis, boolean isListed) {
    var reference = new Reference(dataset.id, axis, dataset);
    if (!(isListed ? all.add(reference) : all.remove(reference))) {
      return false;
    }
    if (!isListed) {
      encoded = null;
    } else if (encoded != null) {
      added.add(reference);
    }
    return true;
  }

  @Override
  public byte[] encode(Commit commit) {
    Bytes out = encoded == null ? new Bytes() : encoded;
    for (Reference each : encoded == null ? all : added) {
      out.u64(each.node == null ? each.id : each.node.address(commit)).u64(each.axis);
    }
    added.clear();
    encoded = out;
    byte[] space = MessageBodies.dataspace(Shape.of(all.size()));
    return out.behind(
        MessageBodies.attribute(
            NetCdfNames.REFERENCE_LIST, TypeEncoder.scaleUser(), space, new byte[0]));
  }
}
