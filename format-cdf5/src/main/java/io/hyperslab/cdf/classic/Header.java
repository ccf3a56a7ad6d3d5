package io.hyperslab.cdf.classic;

import io.hyperslab.schema.Group;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A file's definitions. They change only in collective calls, while no other call runs. Every
 * addition costs its own size, however much is defined already.
 */
final class Header {
  static final int DIMENSION_LIST = 10;
  static final int VARIABLE_LIST = 11;
  static final int ATTRIBUTE_LIST = 12;
  static final int RECORD_COUNT_AT = 4;
  static final int MAX_BYTES = 1 << 30;

  final Version version;
  final List<StoredDimension> dimensions = new ArrayList<>();
  final Map<String, ClassicAttribute> attributes = new LinkedHashMap<>();
  final List<StoredVariable> variables = new ArrayList<>();
  final List<StoredVariable> fixedVariables = new ArrayList<>();
  final List<StoredVariable> recordVariables = new ArrayList<>();

  private final Map<String, StoredDimension> dimensionsByPath = new HashMap<>();
  private final Map<String, StoredVariable> variablesByPath = new HashMap<>();
  private @Nullable StoredDimension recordDimension;
  private long sizeBytes;

  Header(Version version) {
    this.version = version;
    sizeBytes = 4 + version.countBytes() + 3L * (4 + version.countBytes());
  }

  /** Returns the length of the encoded header. */
  long sizeBytes() {
    return sizeBytes;
  }

  @Nullable StoredDimension recordDimension() {
    return recordDimension;
  }

  @Nullable StoredDimension dimension(String path) {
    StoredDimension found = dimensionsByPath.get(path);
    return found != null ? found : dimensionsByPath.get(Name.normalize(path));
  }

  @Nullable StoredVariable variable(String path) {
    StoredVariable found = variablesByPath.get(path);
    return found != null ? found : variablesByPath.get(Name.normalize(path));
  }

  StoredVariable stored(String path) {
    StoredVariable found = variable(path);
    if (found == null) {
      throw new IllegalArgumentException("the file has no variable '" + path + "'");
    }
    return found;
  }

  Map<String, ClassicAttribute> attributesOf(String path) {
    return path.equals(Group.ROOT.path()) ? attributes : stored(path).attributes;
  }

  /** Returns the end of a section's last variable, padding included. */
  long sectionBytes(boolean record) {
    List<StoredVariable> section = record ? recordVariables : fixedVariables;
    return section.isEmpty()
        ? 0
        : Math.addExact(section.getLast().offsetBytes, section.getLast().paddedBytes());
  }

  /** Returns the size of a record; a lone record variable is not padded. */
  long recordStrideBytes() {
    return recordVariables.size() == 1 ? recordVariables.getFirst().slabBytes : sectionBytes(true);
  }

  void addDimension(Name name, long length) {
    var dimension = new StoredDimension(dimensions.size(), name, length);
    dimensions.add(dimension);
    dimensionsByPath.put(name.path(), dimension);
    recordDimension = dimension.isRecord() ? dimension : recordDimension;
    sizeBytes += bytesOf(name) + version.countBytes();
  }

  void removeLastDimension() {
    StoredDimension dimension = dimensions.removeLast();
    dimensionsByPath.remove(dimension.name().path());
    recordDimension = dimension.isRecord() ? null : recordDimension;
    sizeBytes -= bytesOf(dimension.name()) + version.countBytes();
  }

  void addVariable(StoredVariable variable) {
    variables.add(variable);
    (variable.isRecord ? recordVariables : fixedVariables).add(variable);
    variablesByPath.put(variable.variable().path(), variable);
    sizeBytes += bytesOf(variable);
  }

  void removeLastVariable() {
    StoredVariable variable = variables.removeLast();
    (variable.isRecord ? recordVariables : fixedVariables).removeLast();
    variablesByPath.remove(variable.variable().path());
    sizeBytes -= bytesOf(variable);
  }

  /** A variable that has been removed, its places in two lists, and the bytes that it leaves. */
  record Removal(StoredVariable variable, int index, int indexInSection, long sizeBytes) {}

  /** Removes a variable, and moves those after it up. */
  Removal remove(StoredVariable variable) {
    List<StoredVariable> section = variable.isRecord ? recordVariables : fixedVariables;
    int at = section.indexOf(variable);
    long leftBytes =
        at + 1 < section.size()
            ? section.get(at + 1).offsetBytes - variable.offsetBytes
            : variable.paddedBytes();
    var removal = new Removal(variable, variables.indexOf(variable), at, leftBytes);
    variables.remove(removal.index());
    section.remove(at);
    variablesByPath.remove(variable.variable().path());
    sizeBytes -= bytesOf(variable);
    section.subList(at, section.size()).forEach(later -> later.offsetBytes -= leftBytes);
    return removal;
  }

  void restore(Removal removal) {
    StoredVariable variable = removal.variable();
    List<StoredVariable> section = variable.isRecord ? recordVariables : fixedVariables;
    section
        .subList(removal.indexInSection(), section.size())
        .forEach(later -> later.offsetBytes += removal.sizeBytes());
    section.add(removal.indexInSection(), variable);
    variables.add(removal.index(), variable);
    variablesByPath.put(variable.variable().path(), variable);
    sizeBytes += bytesOf(variable);
  }

  /** Sets an attribute, or with null removes it, and returns the one that it replaces. */
  @Nullable ClassicAttribute set(
      Map<String, ClassicAttribute> list, String name, @Nullable ClassicAttribute attribute) {
    ClassicAttribute old = attribute == null ? list.remove(name) : list.put(name, attribute);
    sizeBytes += (attribute == null ? 0 : bytesOf(attribute)) - (old == null ? 0 : bytesOf(old));
    return old;
  }

  void rename(StoredVariable variable, Name name) {
    sizeBytes += bytesOf(name) - bytesOf(variable.name());
    variablesByPath.remove(variable.name().path());
    variable.rename(name);
    variablesByPath.put(name.path(), variable);
  }

  void rename(StoredDimension dimension, Name name) {
    sizeBytes += bytesOf(name) - bytesOf(dimension.name());
    dimensionsByPath.remove(dimension.name().path());
    dimension.rename(name);
    dimensionsByPath.put(name.path(), dimension);
    for (StoredVariable variable : variables) {
      if (variable.axes.contains(dimension)) {
        variable.rename(variable.name());
      }
    }
  }

  /** Renames an attribute, which keeps its place in the list. */
  void rename(Map<String, ClassicAttribute> list, String oldName, Name name) {
    var all = new ArrayList<>(list.values());
    list.clear();
    for (ClassicAttribute attribute : all) {
      Name next = attribute.name().text.equals(oldName) ? name : attribute.name();
      sizeBytes += bytesOf(next) - bytesOf(attribute.name());
      list.put(next.text, new ClassicAttribute(next, attribute.type(), attribute.values()));
    }
  }

  long bytesOf(Name name) {
    return version.countBytes() + Sections.align(name.stored.length, 4);
  }

  private long bytesOf(ClassicAttribute attribute) {
    long valueBytes = Sections.align(attribute.values().bits().byteSize(), 4);
    return bytesOf(attribute.name()) + 4 + version.countBytes() + valueBytes;
  }

  private long bytesOf(StoredVariable variable) {
    long counts = variable.axes.size() + 3L;
    long bytes =
        bytesOf(variable.name()) + counts * version.countBytes() + 8 + version.offsetBytes();
    for (ClassicAttribute attribute : variable.attributes.values()) {
      bytes += bytesOf(attribute);
    }
    return bytes;
  }
}
