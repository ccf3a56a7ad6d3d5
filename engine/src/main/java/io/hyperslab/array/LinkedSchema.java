package io.hyperslab.array;

import io.hyperslab.HyperslabException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.internal.ranks.vote.Causes;
import io.hyperslab.schema.Alias;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.StoredForm;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** A file's exact definitions, with what its external links lead to in the place of those links. */
final class LinkedSchema {
  private final LinkedFiles file;
  private final BiConsumer<String, String> leftOut;
  private final Schema.Builder schema;
  private final Map<String, Stored> files = new HashMap<>();
  private final Map<Long, String> defined = new HashMap<>();
  private final Deque<String> waiting = new ArrayDeque<>();

  /**
   * One file's own definitions.
   *
   * @param paths where they define the object of each id
   * @param losses for each path, what of it they leave out: a suffix to the path, and the reason
   */
  private record Stored(
      Schema schema, Map<Long, String> paths, Map<String, Map<String, String>> losses) {}

  private LinkedSchema(LinkedFiles file, Schema own, BiConsumer<String, String> leftOut) {
    this.file = file;
    this.leftOut = leftOut;
    schema = own.toBuilder();
  }

  static Schema of(LinkedFiles file, BiConsumer<String, String> leftOut) throws IOException {
    Schema own = file.ownSchema(leftOut);
    return new LinkedSchema(file, own, leftOut).build(own);
  }

  private Schema build(Schema own) throws IOException {
    defined.putAll(paths(file, own));
    for (Variable variable : own.variables()) {
      if (variable.dimensions().contains(Dimension.anonymousUnlimited())) {
        attempt(variable.path(), () -> setForm(variable.path(), formIn(own, variable.path())));
      }
    }
    for (Alias alias : own.aliases()) {
      if (alias.kind() == Alias.Kind.EXTERNAL) {
        schema.remove(alias.path());
        waiting.add(alias.path());
      }
    }
    while (!waiting.isEmpty()) {
      String path = waiting.remove();
      attempt(path, () -> add(path));
    }
    return schema.build();
  }

  private void attempt(String path, Agreement.Step step) throws IOException {
    try {
      step.run();
    } catch (HyperslabException e) {
      schema.remove(path);
      defined.values().remove(path);
      leftOut.accept(path, Causes.describe(e));
    }
  }

  private static Map<Long, String> paths(LinkedFiles holder, Schema own) throws IOException {
    var nodes = new ArrayList<Node>(List.of(Group.ROOT));
    nodes.addAll(own.groups());
    nodes.addAll(own.variables());
    var paths = new HashMap<Long, String>();
    for (Node node : nodes) {
      paths.put(holder.idOf(node), node.path());
    }
    return paths;
  }

  /** A soft link in another file is followed too, since its target has no such path here. */
  private void add(String path) throws IOException {
    Node node = file.find(path).orElse(null);
    if (node == null) {
      throw new HyperslabException("it is a link that leads to no group or variable");
    }
    long id = file.idOf(node);
    String first = defined.get(id);
    if (first != null) {
      schema.add(new Alias(path, Alias.Kind.HARD, "", first));
      return;
    }
    Stored stored = file.ask(node, Node.class, (holder, _) -> stored(holder));
    String there = stored.paths.get(id);
    if (there == null || (node instanceof Variable variable && refers(variable.type()))) {
      throw new UnsupportedFeatureException("it holds references within another file");
    }
    if (node instanceof Variable variable) {
      schema.add(variable);
      setForm(path, unshared(formIn(stored.schema, there)));
    } else {
      addGroup((Group) node, stored.schema, there);
    }
    defined.put(id, path);
    addAttributes(path, stored.schema, there);
    stored
        .losses
        .getOrDefault(there, Map.of())
        .forEach((suffix, reason) -> leftOut.accept(path + suffix, reason));
  }

  private void addGroup(Group group, Schema stored, String there) throws IOException {
    List<Link> links = file.links(group);
    schema.storedForm(schema.group(group.path()).path(), formIn(stored, there));
    for (String name : file.types(group).keySet()) {
      String typeThere = new Group(there).resolve(name);
      ValueType type = stored.types().get(typeThere);
      if (type != null) {
        schema.type(group.resolve(name), type);
        schema.storedForm(group.resolve(name), formIn(stored, typeThere));
        addAttributes(group.resolve(name), stored, typeThere);
      }
    }
    links.forEach(link -> waiting.add(link.path()));
  }

  private void addAttributes(String path, Schema stored, String there) {
    for (Attribute attribute : stored.attributes().getOrDefault(there, List.of())) {
      if (refers(attribute.type())) {
        leftOut.accept(path + ":" + attribute.name(), "it holds references within another file");
      } else {
        StoredForm form = stored.storedForm(there, attribute.name()).orElse(StoredForm.defaults());
        schema.attribute(path, attribute, unshared(form));
      }
    }
  }

  private Stored stored(LinkedFiles holder) throws IOException {
    Stored known = files.get(holder.label());
    if (known == null) {
      var losses = new HashMap<String, Map<String, String>>();
      Schema own =
          holder.ownSchema((what, reason) -> {
            // The path may hold a colon as well as end at one.
            for (int at = what.indexOf(':'); at >= 0; at = what.indexOf(':', at + 1)) {
              losses
                  .computeIfAbsent(what.substring(0, at), _ -> new HashMap<>())
                  .put(what.substring(at), reason);
            }
          });
      known = new Stored(own, paths(holder, own), losses);
      files.put(holder.label(), known);
    }
    return known;
  }

  private static StoredForm formIn(Schema stored, String path) {
    return stored.storedForm(path).orElse(StoredForm.defaults());
  }

  /** A virtual dataset is as long as its sources are now. */
  private void setForm(String path, StoredForm form) throws IOException {
    Variable shown = (Variable) file.find(path).orElseThrow();
    boolean isUnsized =
        form.shape().isEmpty() && shown.dimensions().stream().anyMatch(Dimension::isUnlimited);
    schema.storedForm(path, isUnsized ? form.withShape(file.shape(shown)) : form);
  }

  /** Returns a form without its named type, which is another file's. */
  static StoredForm unshared(StoredForm form) {
    if (form.namedType().isEmpty()) {
      return form;
    }
    StoredForm own = StoredForm.defaults();
    own = form.byteOrder().map(own::withByteOrder).orElse(own);
    own = form.datatypeMessage().map(own::withDatatypeMessage).orElse(own);
    own = form.shape().map(own::withShape).orElse(own);
    own = form.maximum().map(own::withMaximum).orElse(own);
    own = form.attributeOrder().map(own::withAttributeOrder).orElse(own);
    own = form.statesFill() ? own.withoutFillValue() : own;
    own = form.fillValue().map(own::withFillValue).orElse(own);
    own = form.hasNullSpace() ? own.withNullSpace() : own;
    own = form.isCompact() ? own.compact() : own;
    return form.isSparse() ? own.sparse() : own;
  }

  private static boolean refers(ValueType type) {
    return switch (type) {
      case ValueType.Reference _ -> true;
      case ValueType.Sequence list -> refers(list.element());
      case ValueType.FixedArray array -> refers(array.element());
      case ValueType.Compound compound ->
          compound.members().stream().anyMatch(member -> refers(member.type()));
      default -> false;
    };
  }
}
