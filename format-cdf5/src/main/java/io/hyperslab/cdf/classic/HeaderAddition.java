package io.hyperslab.cdf.classic;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.schema.Alias;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Adds a schema to a header, notes all that the format cannot hold, and can take it back. */
final class HeaderAddition {
  private static final int SHOWN_FAULTS = 10;

  private final Header header;
  private final Version version;
  private final boolean fills;
  private final List<Runnable> undo = new ArrayList<>();
  private final List<String> faults = new ArrayList<>();

  HeaderAddition(Header header, boolean fills) {
    this.header = header;
    this.version = header.version;
    this.fills = fills;
  }

  /** Changes the header. Call {@link #undo} if this or a later step throws. */
  void apply(Path path, Schema schema) throws UnsupportedFeatureException {
    for (Group group : schema.groups()) {
      faults.add("group '" + group.path() + "': the format has no groups");
    }
    for (Alias alias : schema.aliases()) {
      faults.add("link '" + alias.path() + "': the format has no links");
    }
    for (String type : schema.types().keySet()) {
      faults.add("type '" + type + "': the format has no named types");
    }
    if (schema.userBlock().length > 0) {
      faults.add("a user block: the format has none");
    }
    schema.dimensions().forEach(this::add);
    schema.variables().forEach(this::add);
    for (var owned : schema.attributes().entrySet()) {
      if (!schema.types().containsKey(owned.getKey())) {
        owned.getValue().forEach(attribute -> add(owned.getKey(), attribute));
      }
    }
    if (header.sizeBytes() > Header.MAX_BYTES) {
      faults.add("a header of " + header.sizeBytes() + " bytes: the limit is " + Header.MAX_BYTES);
    }
    if (!header.recordVariables.isEmpty()) {
      requireSmallLast(header.fixedVariables);
    }
    if (!faults.isEmpty()) {
      int shown = Math.min(faults.size(), SHOWN_FAULTS);
      String more = shown < faults.size() ? "; and " + (faults.size() - shown) + " more" : "";
      throw refusal(path, version, String.join("; ", faults.subList(0, shown)) + more);
    }
  }

  void undo() {
    undo.reversed().forEach(Runnable::run);
  }

  static UnsupportedFeatureException refusal(Path path, Version version, String what) {
    return new UnsupportedFeatureException(path + ": " + version + " cannot hold " + what);
  }

  private void add(Dimension dimension) {
    if (!dimension.parent().equals(Group.ROOT)) {
      return;
    }
    Name name = Name.of(dimension.name());
    long length = dimension.fixedLength().orElse(0);
    check(name, "dimension");
    requireNew(header.dimension(name.path()), name);
    if (dimension.isUnlimited() && header.recordDimension() != null) {
      faults.add("dimension " + name + ": only one dimension can be unlimited");
    } else if (!dimension.isUnlimited() && (length == 0 || length > version.maxSize)) {
      faults.add(
          "dimension %s of length %s: a fixed length is 1 to %s"
              .formatted(name, length, version.maxSize));
    } else {
      header.addDimension(name, length);
      undo.add(header::removeLastDimension);
    }
  }

  private void add(Variable variable) {
    if (!variable.parent().equals(Group.ROOT)) {
      return;
    }
    Name name = Name.of(variable.name());
    check(name, "variable");
    requireNew(header.variable(name.path()), name);
    Optional<NcType> type = type(variable.type(), "variable", name);
    List<StoredDimension> axes = axes(variable, name);
    if (type.isEmpty() || axes.size() < variable.rank()) {
      return;
    }
    boolean isRecord = StoredVariable.startsWithRecord(axes);
    requireSmallLast(isRecord ? header.recordVariables : header.fixedVariables);
    try {
      long offsetBytes = header.sectionBytes(isRecord);
      header.addVariable(
          new StoredVariable(
              name, type.get(), axes, variable.encoding(), new LinkedHashMap<>(), offsetBytes));
      undo.add(header::removeLastVariable);
    } catch (ArithmeticException overflow) {
      faults.add("variable " + name + ": it would end past 2^62 bytes");
    }
  }

  /** Returns a variable's dimensions, or fewer after noting a fault. */
  private List<StoredDimension> axes(Variable variable, Name name) {
    var axes = new ArrayList<StoredDimension>(variable.rank());
    if (variable.rank() > StoredVariable.MAX_RANK) {
      faults.add("variable " + name + ": over " + StoredVariable.MAX_RANK + " dimensions");
      return axes;
    }
    for (Dimension dimension : variable.dimensions()) {
      StoredDimension axis = header.dimension(dimension.path());
      if (axis == null) {
        faults.add("variable " + name + ": it needs a dimension that is unnamed or does not fit");
        break;
      }
      if (axis.isRecord() && !axes.isEmpty()) {
        faults.add("variable " + name + ": the unlimited dimension must come first");
        break;
      }
      axes.add(axis);
    }
    return axes;
  }

  private void add(String ownerPath, Attribute attribute) {
    StoredVariable variable = header.variable(ownerPath);
    if (variable == null && !ownerPath.equals(Group.ROOT.path())) {
      return; // The owner itself is among the faults.
    }
    Name name = Name.of(attribute.name());
    String kind =
        variable == null ? "global attribute" : "variable " + variable.name() + " attribute";
    check(name, kind);
    if (variable == null && name.text.equals(HeaderEncoder.SPACER.text)) {
      faults.add(kind + " " + name + ": the name is reserved");
    }
    if (attribute.shape().rank() > 1) {
      faults.add(kind + " " + name + ": it has " + attribute.shape().rank() + " dimensions");
    }
    Optional<NcType> type = type(attribute.type(), kind, name);
    if (type.isPresent() && attribute.values() instanceof Numbers values) {
      var stored = new ClassicAttribute(name, type.get(), values);
      if (variable != null && fills && variable.variable().encoding().fills()) {
        requireUsableFill(variable, stored);
      }
      Map<String, ClassicAttribute> list = header.attributesOf(ownerPath);
      ClassicAttribute old = header.set(list, name.text, stored);
      undo.add(() -> header.set(list, name.text, old));
    }
  }

  private static void requireUsableFill(StoredVariable variable, ClassicAttribute attribute) {
    if (attribute.name().text.equals(Attribute.FILL_VALUE)
        && (attribute.type() != variable.type || attribute.values().count() != 1)) {
      throw new IllegalArgumentException(
          "the _FillValue of variable %s must be one %s, not %s of %s"
              .formatted(
                  variable.name(),
                  variable.type.primitive,
                  attribute.values().count(),
                  attribute.type().primitive));
    }
  }

  private Optional<NcType> type(ValueType type, String kind, Name name) {
    Optional<NcType> stored = NcType.of(type);
    if (stored.isPresent() && version.holds(stored.get())) {
      return stored;
    }
    String label =
        type instanceof ValueType.Atomic ? type.toString() : type.getClass().getSimpleName();
    String remedy = stored.isPresent() ? " needs CDF-5" : " is not a classic type";
    faults.add(kind + " " + name + ": " + label + remedy);
    return Optional.empty();
  }

  /** Only a variable that nothing follows may be too large for the header to give its size. */
  private void requireSmallLast(List<StoredVariable> section) {
    if (!section.isEmpty() && section.getLast().slabBytes > version.maxSize) {
      StoredVariable large = section.getLast();
      faults.add(
          "variable %s of %s bytes%s: only the file's last may pass %s (CDF-5 has no such limit)"
              .formatted(
                  large.name(),
                  large.slabBytes,
                  large.isRecord ? " a record" : "",
                  version.maxSize));
    }
  }

  private void check(Name name, String kind) {
    name.fault().ifPresent(fault -> faults.add(kind + " " + name + ": " + fault));
  }

  private static void requireNew(@Nullable Object namesake, Name name) {
    if (namesake != null) {
      throw new IllegalArgumentException(name + " is defined twice, in different Unicode forms");
    }
  }
}
