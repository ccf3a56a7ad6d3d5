package io.hyperslab.internal.copy;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Alias;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.StoredForm;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Restates a file's definitions for another format, or those of joined files for any. It notes what
 * it must leave out; what only the format knows that it cannot hold is left to {@link Sifting}.
 */
final class Portable {
  private static final StoredForm C_TEXT =
      StoredForm.defaults()
          .withStrings(StoredForm.Padding.NUL_TERMINATED, StoredForm.CharacterSet.ASCII);

  private final ArrayFile file;
  private final Format format;
  private final CopyInput.AxisNames names;
  private final Losses losses;
  private final Schema.Builder schema = Schema.builder();
  private final Set<Dimension> dimensions = new LinkedHashSet<>();
  private final Set<Long> entered = new HashSet<>();

  /** Tells what the file's usual view does not. Its gaps are met again below. */
  private final Schema exact;

  Portable(ArrayFile file, Format format, CopyInput.AxisNames names, Losses losses)
      throws IOException {
    this.file = file;
    this.format = format;
    this.names = names;
    this.losses = losses;
    exact = file.exactSchema((_, _) -> {});
  }

  Schema build() throws IOException {
    var aliases = new HashMap<String, Alias>();
    exact.aliases().forEach(alias -> aliases.put(alias.path(), alias));
    add(Group.ROOT);
    for (Link link : file.links()) {
      try {
        add(link, aliases.get(link.path()));
      } catch (UnsupportedFeatureException e) {
        losses.add(link.path(), Losses.reason(file.path(), e));
      }
    }
    dimensions.forEach(schema::add);
    if (file.isClassicModel() && format.equals(file.format())) {
      schema.classicModel();
    }
    if (!Formats.isClassic(format)) {
      schema.userBlock(exact.userBlock());
    } else if (exact.userBlock().length > 0) {
      losses.addWorded("/", format.id() + " cannot hold a user block");
    }
    return schema.build();
  }

  private void add(Link link, @Nullable Alias alias) throws IOException {
    String path = link.path();
    if (alias != null && Formats.isPlain(format)) {
      schema.add(alias);
      return;
    }
    switch (link.kind()) {
      // Each name of a dataset is a variable of its own, as in netCDF-C.
      case VARIABLE -> add(file.variable(path));
      case GROUP -> {
        boolean isRoot = alias != null && alias.target().equals(Group.ROOT.path());
        if (entered.add(link.objectId()) && !isRoot) {
          add(schema.group(path));
        } else {
          losses.add(path, "the copy cannot hold a second name of a group");
        }
      }
      case SOFT, EXTERNAL -> losses.add(path, "the copy cannot hold a link to " + link.detail());
      case UNREADABLE -> losses.add(path, link.detail());
    }
  }

  private void add(Group group) throws IOException {
    dimensions.addAll(file.dimensions(group));
    for (var type : file.types(group).entrySet()) {
      String path = group.resolve(type.getKey());
      List<Attribute> attributes = exact.attributes().getOrDefault(path, List.of());
      if (Formats.isClassic(format)) {
        losses.add(path, format.id() + " cannot hold a named type");
        continue;
      }
      schema.type(path, type.getValue());
      if (Formats.isPlain(format)) {
        attributes.forEach(attribute -> add(path, attribute));
      } else {
        attributes.forEach(each ->
            losses.add(path + ":" + each.name(), "netCDF-4 cannot hold an attribute of a type"));
      }
    }
    addAttributes(group);
  }

  private void add(Variable variable) throws IOException {
    String path = variable.path();
    var axes = new ArrayList<>(variable.dimensions());
    if (!Formats.isPlain(format)) {
      for (int axis = 0; axis < axes.size(); axis++) {
        Dimension own = axes.get(axis);
        if (!own.isAnonymous() && !path.startsWith(prefixOf(own.parent()))) {
          losses.add(path, "netCDF cannot name its axis '" + own.path() + "', of another group");
          axes.set(axis, new Dimension("", own.fixedLength()));
        }
      }
      axes =
          new ArrayList<>(names.of(new Variable(path, variable.type(), axes, variable.encoding())));
    }
    axes.stream().filter(axis -> !axis.isAnonymous()).forEach(dimensions::add);
    boolean isClassic = Formats.isClassic(format);
    StoredForm form = file.storedForm(variable);
    schema.add(
        new Variable(
            path, variable.type(), axes, isClassic ? Encoding.defaults() : variable.encoding()));
    if (!isClassic && !Formats.isClassic(file.format())) {
      schema.storedForm(path, portable(variable, form));
    }
    addAttributes(variable);
  }

  private static String prefixOf(Group group) {
    return group.equals(Group.ROOT) ? group.path() : group.path() + "/";
  }

  /** Keeps what lets stored chunks mean the same in the copy, absent ones too. */
  private StoredForm portable(Variable variable, StoredForm own) {
    StoredForm form = StoredForm.defaults();
    form = own.byteOrder().map(form::withByteOrder).orElse(form);
    if (Formats.isPlain(format) || format.equals(file.format())) {
      form = own.namedType().map(form::withNamedType).orElse(form);
    }
    // netCDF-C takes the fill value of any string for a pointer.
    boolean isSafe = own.fillValue().isEmpty() || variable.type().primitive().isPresent();
    if (own.statesFill() && isSafe && variable.encoding().chunk().isPresent()) {
      form = own.fillValue().map(form::withFillValue).orElse(form.withoutFillValue()).sparse();
    }
    return form;
  }

  private void addAttributes(Node owner) throws IOException {
    try {
      file.attributes(owner).forEach(attribute -> add(owner.path(), attribute));
    } catch (UnsupportedFeatureException e) {
      losses.add(owner.path(), "its attributes: " + Losses.reason(file.path(), e));
    }
  }

  private void add(String owner, Attribute attribute) {
    boolean isOneString =
        !ReferenceValues.areIn(attribute.type())
            && attribute.values() instanceof Values.Texts(List<String> strings)
            && strings.size() == 1;
    // netCDF-C takes text of a fixed size for characters, and stores characters so.
    boolean asCharacters =
        isOneString
            && (Formats.isClassic(format)
                || (!Formats.isPlain(format) && attribute.type() instanceof ValueType.FixedString));
    boolean isCharacters = attribute.type().primitive().orElse(null) == Primitive.CHAR;
    Restatement.put(
        schema,
        owner,
        asCharacters ? Attribute.of(attribute.name(), attribute.text()) : attribute,
        Optional.of(C_TEXT).filter(_ -> isCharacters && Formats.isPlain(format)));
  }
}
