package io.hyperslab.h5.edit;

import static java.util.Objects.requireNonNull;

import io.hyperslab.h5.encode.Commit;
import io.hyperslab.h5.encode.MessageBodies;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Values;
import java.io.IOException;
import java.util.Map;

/**
 * A new attribute whose message holds addresses: of values in the heap, of objects, or of its type.
 *
 * @param attribute what users see
 * @param values the elements as the stored type takes them
 * @param targets the objects that those refer to, under their paths
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record PointingAttribute(
    Attribute attribute,
    ElementType type,
    byte[] space,
    Values values,
    long count,
    Map<String, ObjectNode> targets)
    implements StoredAttribute.Encoder {
  /** Returns the same under another name. */
  PointingAttribute as(Attribute renamed) {
    return new PointingAttribute(renamed, type, space, values, count, targets);
  }

  @Override
  public byte[] encode(Commit commit) throws IOException {
    byte[] elements =
        commit
            .values()
            .finding(path -> address(commit, targets, path))
            .encode(type.parsed(), values, count);
    return MessageBodies.attribute(
        attribute.name(), type.named != null, type.held(commit), space, elements);
  }

  /** A reference to an object that has been deleted since is null. */
  static long address(Commit commit, Map<String, ObjectNode> targets, String path) {
    ObjectNode target = requireNonNull(targets.get(path));
    return target.isDeleted ? 0 : target.address(commit);
  }
}
