package io.hyperslab.tools;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.hyperslab.internal.cf.CfNames;
import io.hyperslab.internal.text.CdlText;
import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Prints attributes. */
final class CdlAttributes {
  private static final int COMMENT_COLUMN = 21;
  private static final int LAST_COLUMN = 80;

  /** ncdump hides attributes of these names in HDF5, and ncgen refuses them. */
  private static final Set<String> RESERVED =
      Set.of(
          "CLASS",
          "NAME",
          "DIMENSION_LIST",
          "REFERENCE_LIST",
          "_ARRAY_DIMENSIONS",
          "_Netcdf4Coordinates",
          "_Netcdf4Dimid",
          "_nc3_strict");

  private static final Set<String> FILTERS =
      Set.of("_DeflateLevel", "_Filter", "_Fletcher32", "_Shuffle");

  private final CdlOutput out;
  private final CdlTypes types;
  private final boolean isClassic;

  CdlAttributes(CdlOutput out, CdlTypes types, boolean isClassic) {
    this.out = out;
    this.types = types;
    this.isClassic = isClassic;
  }

  /** Returns the text of the attribute with a name; empty if there is none, or it is not text. */
  static String text(List<Attribute> attributes, String name) {
    for (Attribute attribute : attributes) {
      if (attribute.name().equals(name) && CfNames.isText(attribute)) {
        return attribute.text();
      }
    }
    return "";
  }

  /** Prints one attribute, and with {@code times} its numbers' dates in a comment. */
  void print(Group group, String owner, Attribute attribute, @Nullable CdlTimes times)
      throws IOException {
    print(group, owner, attribute, times, !isClassic && RESERVED.contains(attribute.name()));
  }

  /**
   * Prints what states a variable's storage; as a comment if netCDF cannot store it in that way.
   */
  void printSpecial(Variable variable, List<Dimension> axes, String owner, List<Attribute> special)
      throws IOException {
    boolean takesFilters =
        variable.type().datatype().isPresent() || !types.isForeign(variable.type());
    boolean takesStorage =
        variable.encoding().chunk().isPresent() || axes.stream().noneMatch(Dimension::isUnlimited);
    for (Attribute attribute : special) {
      String name = attribute.name();
      boolean isTaken =
          name.equals("_Storage")
              ? takesStorage && !attribute.text().equals("virtual")
              : takesFilters || !FILTERS.contains(name);
      print(variable.parent(), owner, attribute, null, !isTaken);
    }
  }

  private void print(
      Group group, String owner, Attribute attribute, @Nullable CdlTimes times, boolean isComment)
      throws IOException {
    ValueType type = attribute.type();
    Values values = attribute.values();
    int count = CdlValues.count(type, values);
    boolean isPlain = type instanceof ValueType.Atomic || type instanceof ValueType.BitField;
    boolean isText = type instanceof ValueType.FixedString && count == 1;
    String prefix = isPlain || isText || count == 0 ? "" : types.name(type, group) + " ";
    String name = types.nameFor(type, attribute.name());
    out.start((isComment ? "\t\t// " : "\t\t") + prefix + owner + ":" + name + " = ");
    boolean wraps =
        !isComment && (type instanceof ValueType.Compound || type instanceof ValueType.Sequence);
    if (count == 0) {
      out.raw("\"\" ;");
    } else if (type.equals(ValueType.of(Primitive.CHAR))) {
      String afterNewline = isClassic ? "\",\n\t\t\t\"" : "";
      out.raw(CdlText.quoted(((Numbers) values).bits().toArray(JAVA_BYTE), afterNewline) + " ;");
    } else {
      var spelling = new CdlValues(types::constant);
      for (int i = 0; i < count; i++) {
        String item =
            (isPlain ? CdlValues.typed((Numbers) values, i) : spelling.element(type, values, i))
                + (i < count - 1 ? ", " : "");
        if (wraps) {
          out.item(item);
        } else {
          out.raw(item);
        }
      }
      out.raw(" ;");
      if (isPlain && times != null && !times.isPacked()) {
        printDates((Numbers) values, times);
      }
    }
    out.raw("\n");
  }

  /** Up to two dates stay on the attribute's line. */
  private void printDates(Numbers numbers, CdlTimes times) throws IOException {
    int count = numbers.count();
    int column = 0;
    for (int i = 0; i < count; i++) {
      String date = times.spell(numbers, i);
      String item =
          (date == null ? CdlValues.number(numbers, i).replaceFirst("f$", "") : date)
              + (i < count - 1 ? "," : "");
      column += 1 + item.length();
      if (count > 2 && (i == 0 || column > LAST_COLUMN)) {
        out.raw("\n");
        out.start("\t\t  // ");
        column = COMMENT_COLUMN + item.length();
      } else {
        out.raw(i == 0 ? " // " : " ");
      }
      out.raw(item);
    }
  }
}
