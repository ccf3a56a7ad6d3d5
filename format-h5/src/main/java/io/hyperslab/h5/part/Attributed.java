package io.hyperslab.h5.part;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.comm.Communicator;
import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.ValueType;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

/** The file, a step or a field: something that carries attributes. */
public abstract sealed class Attributed permits H5PartFile, Step, Field {
  final ArrayFile file;
  final Communicator ranks;
  final Group group;

  Attributed(ArrayFile file, Communicator ranks, Group group) {
    this.file = file;
    this.ranks = ranks;
    this.group = group;
  }

  /** Adds or replaces an attribute. Collective, with equal arguments. */
  public final void setAttribute(Attribute attribute) throws IOException {
    // H5Part's readers expect text to end in a NUL.
    boolean isText = attribute.type().equals(ValueType.of(Primitive.CHAR));
    file.define(
        group, isText ? Attribute.of(attribute.name(), attribute.text() + '\0') : attribute);
  }

  /** Returns the attributes. Local. */
  public final List<Attribute> attributes() throws IOException {
    return file.attributes(group).stream().map(Attributed::asText).toList();
  }

  /** Looks up an attribute. Local. */
  public final Optional<Attribute> attribute(String name) throws IOException {
    return file.attribute(group, name).map(Attributed::asText);
  }

  /** H5Part 1.6 stores a field's text as 8-bit integers that end in their only zero. */
  private static Attribute asText(Attribute attribute) {
    if (attribute.values() instanceof Numbers numbers
        && numbers.primitive() == Primitive.INT8
        && numbers.count() > 0
        && LongStream.of(numbers.toLongs()).takeWhile(next -> next != 0).count()
            == numbers.count() - 1) {
      return Attribute.of(attribute.name(), Numbers.of(Primitive.CHAR, numbers.bits()));
    }
    return attribute;
  }

  /** Returns the names in a group that lead to one kind of object. */
  final List<String> names(Group parent, Link.Kind kind) throws IOException {
    return file.links(parent).stream().filter(link -> link.kind() == kind).map(Link::name).toList();
  }

  /** Returns a name, which must be one step of a path. */
  static String checked(String name) {
    if (name.isEmpty() || name.contains("/")) {
      throw new IllegalArgumentException("'" + name + "' is no name: it is empty or has a slash");
    }
    return name;
  }
}
