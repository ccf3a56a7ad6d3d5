package io.hyperslab.internal.copy;

import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Values;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Makes null the references to objects that a copy lacks, and notes each attribute that had one.
 */
final class Unlinking extends Restatement {
  private final Set<String> present;
  private final Losses losses;

  Unlinking(Schema given, Losses losses) {
    super(given);
    this.losses = losses;
    present = pathsOf(given);
  }

  /** Returns all that a reference may hold in a file of this schema. */
  static Set<String> pathsOf(Schema schema) {
    var paths = new HashSet<>(schema.paths());
    paths.addAll(List.of(Group.ROOT.path(), ReferenceValues.NONE));
    return paths;
  }

  @Override
  Optional<Attribute> attribute(String owner, Attribute attribute) {
    if (!ReferenceValues.areIn(attribute.type())) {
      return Optional.of(attribute);
    }
    Optional<Attribute> kept =
        attribute.name().equals(Picking.SCALE_USERS)
            ? keptUsers(attribute)
            : Optional.of(attribute);
    return kept.map(
        each -> ReferenceValues.map(each, path -> target(owner + ":" + each.name(), path)));
  }

  private String target(String subject, String path) {
    if (present.contains(path)) {
      return path;
    }
    losses.add(subject, "its reference to '" + path + "', which is not copied");
    return ReferenceValues.NONE;
  }

  /** Returns a scale's list of users, less those that are not copied. */
  private Optional<Attribute> keptUsers(Attribute list) {
    if (!(list.values() instanceof Values.Records(SequencedMap<String, Values> columns))
        || columns.size() != 2
        || !(columns.firstEntry().getValue() instanceof Values.Texts(List<String> users))
        || !(columns.lastEntry().getValue() instanceof Numbers axes)) {
      return Optional.of(list);
    }
    int[] rows =
        IntStream.range(0, users.size()).filter(i -> present.contains(users.get(i))).toArray();
    long width = axes.primitive().sizeBytes();
    MemorySegment bits = MemorySegment.ofArray(new byte[(int) (rows.length * width)]);
    for (int i = 0; i < rows.length; i++) {
      MemorySegment.copy(axes.bits(), rows[i] * width, bits, i * width, width);
    }
    var fewer = new LinkedHashMap<String, Values>();
    fewer.put(
        columns.firstEntry().getKey(),
        new Values.Texts(Arrays.stream(rows).mapToObj(users::get).toList()));
    fewer.put(columns.lastEntry().getKey(), Numbers.of(axes.primitive(), bits));
    return Optional.of(
            new Attribute(
                list.name(), list.type(), Shape.of(rows.length), new Values.Records(fewer)))
        .filter(_ -> rows.length > 0);
  }
}
