package io.hyperslab.array;

import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.List;

/** Checks and makes the renames, deletions and cuts of an {@link ArrayFile}. All are collective. */
final class Redefinitions {
  private Redefinitions() {}

  static void rename(Session session, Node node, String name) throws IOException {
    session.redefine(
        "rename",
        List.of(node.path(), name),
        (editor, stages) -> {
          requireFree(
              name,
              node.equals(Group.ROOT) || session.find(node.parent().resolve(name)).isPresent());
          editor.rename(session.resolve(node), name, stages);
        });
  }

  static void rename(Session session, Dimension dimension, String name) throws IOException {
    session.redefine(
        "rename",
        List.of(dimension.toString(), name),
        (editor, stages) -> {
          requireFree(
              name, session.container().dimension(dimension.parent().resolve(name)).isPresent());
          editor.rename(session.dimension(dimension.path()), name, stages);
        });
  }

  static void renameAttribute(Session session, Node owner, String oldName, String name)
      throws IOException {
    session.redefine(
        "renameAttribute",
        List.of(owner.path(), oldName, name),
        (editor, stages) -> {
          session.attribute(owner, oldName);
          requireFree(
              name, session.container().attribute(session.resolve(owner), name).isPresent());
          editor.renameAttribute(session.resolve(owner), oldName, name, stages);
        });
  }

  static void delete(Session session, Node node) throws IOException {
    session.redefine(
        "delete",
        List.of(node.path()),
        (editor, stages) -> {
          if (node.equals(Group.ROOT)) {
            throw new IllegalArgumentException("the root group cannot be deleted");
          }
          editor.delete(session.resolve(node), stages);
        });
  }

  static void deleteAttribute(Session session, Node owner, String name) throws IOException {
    session.redefine(
        "deleteAttribute",
        List.of(owner.path(), name),
        (editor, stages) -> {
          Attribute found = session.attribute(owner, name);
          editor.deleteAttribute(session.resolve(owner), found.name(), stages);
        });
  }

  static void truncate(Session session, Dimension dimension, long length) throws IOException {
    session.redefine(
        "truncate",
        List.of(dimension.path(), Long.toString(length)),
        (editor, stages) -> {
          Dimension own = session.dimension(dimension.path());
          if (!own.isUnlimited() || length < 0) {
            throw new IllegalArgumentException(
                "%s cannot be cut to %s: only an unlimited dimension can, to 0 or more"
                    .formatted(own, length));
          }
          stages.then(() -> editor.truncate(own, length, stages));
          stages.then(session.reads()::forget);
        });
  }

  static void truncate(Session session, Variable variable, Shape shape) throws IOException {
    session.redefine(
        "truncate",
        List.of(variable.path(), shape.toString()),
        (editor, stages) -> {
          Variable own = session.variable(variable.path());
          boolean fits = shape.rank() == own.rank();
          for (int axis = 0; fits && axis < shape.rank(); axis++) {
            fits = shape.length(axis) >= own.dimensions().get(axis).fixedLength().orElse(0);
          }
          if (!fits) {
            throw new IllegalArgumentException(
                "%s cannot be cut to %s: only its unlimited axes can".formatted(own, shape));
          }
          stages.then(() -> editor.truncate(own, shape, stages));
          stages.then(session.reads()::forget);
        });
  }

  private static void requireFree(String name, boolean isTaken) {
    if (name.isEmpty() || name.contains("/")) {
      throw new IllegalArgumentException("'" + name + "' is no name: it is empty or has a slash");
    }
    if (isTaken) {
      throw new IllegalArgumentException("the name '" + name + "' is taken");
    }
  }
}
