package io.hyperslab.h5.edit;

import io.hyperslab.RangeException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.message.NetCdfNames;
import io.hyperslab.internal.arrays.convert.Elements;
import io.hyperslab.internal.text.Utf8;
import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import java.io.IOException;
import java.text.Normalizer;
import java.util.List;
import java.util.Set;

/** The rules for new names, and for the attributes that a name makes special. */
final class Names {
  private static final int LONGEST_BYTES = 4000;
  private static final int LONGEST_NETCDF_BYTES = 256;

  /** What netCDF-C refuses to write and hides on reading, beyond the format's bookkeeping. */
  private static final Set<String> KEPT_BY_NETCDF =
      Set.of(
          "_Format",
          "_IsNetcdf4",
          "_SuperblockVersion",
          "_Codecs",
          "_ARRAY_DIMENSIONS",
          "_nczarr_attr",
          "_nczarr_array",
          "_nczarr_group",
          "_nczarr_superblock");

  private Names() {}

  /** Returns text in the form that netCDF stores and looks up. */
  static String normalized(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) >= 0x80) {
        return Normalizer.normalize(text, Normalizer.Form.NFC);
      }
    }
    return text;
  }

  /** Checks the name of a new link in a group, and readies the group for it. */
  static void requireNewLink(GroupNode folder, String what, String name) throws IOException {
    Model model = folder.model;
    requireLinkName(model, what, name);
    folder.prepareLinks();
    if (folder.linkNameOf(name) != null) {
      throw model.refusal(what, "a named type or a link that leads nowhere has that name");
    }
    String prefix = NetCdfNames.BARE_DIMENSION;
    if (!model.netCdf
        && name.startsWith(prefix)
        && folder.axis(name.substring(prefix.length())) != null) {
      throw model.refusal(what, "the format keeps that name for itself");
    }
  }

  /** Refuses a group that {@code clashes} with a dimension of its name, where that matters. */
  static void requireApart(Model model, String what, boolean clashes)
      throws UnsupportedFeatureException {
    if (clashes && model.netCdf) {
      throw model.refusal(what, "a group and a dimension cannot share a name");
    }
  }

  /** Checks the name of a group, variable or dimension, which is part of {@code what}. */
  static void requireLinkName(Model model, String what, String name)
      throws UnsupportedFeatureException {
    require(model, what, name);
    if (name.equals(".") || (model.netCdf && name.startsWith(NetCdfNames.NON_COORDINATE))) {
      throw model.refusal(what, "the format keeps that name for itself");
    }
  }

  /**
   * Checks an attribute's name, which may be one that the format keeps if it {@code isHarmless}.
   */
  static void requireAttributeName(Model model, String what, String name, boolean isHarmless)
      throws UnsupportedFeatureException {
    require(model, what, name);
    boolean isKept =
        model.netCdf
            ? NetCdfNames.RESERVED.contains(name) || KEPT_BY_NETCDF.contains(name)
            : name.equals(NetCdfNames.OWN_AXES);
    if (isKept && !isHarmless) {
      throw model.refusal(what, "the format keeps that name for itself");
    }
  }

  /** Checks a name that a dimension shares with a variable that is not its coordinate. */
  static void requireRoomForPrefix(Model model, String what, String name)
      throws UnsupportedFeatureException {
    int longest = LONGEST_NETCDF_BYTES - NetCdfNames.NON_COORDINATE.length();
    if (model.netCdf && Utf8.encode(name).length > longest) {
      throw model.refusal(
          what,
          "a variable that is named like a dimension, but is not its coordinate, has a name of at"
              + " most "
              + longest
              + " bytes");
    }
  }

  /** Returns an attribute as a variable may have it. In netCDF, a fill value is one of its type. */
  static Attribute fitted(Model model, String what, ValueType type, Attribute attribute)
      throws UnsupportedFeatureException {
    if (!model.netCdf || !attribute.name().equals(Attribute.FILL_VALUE)) {
      return attribute;
    }
    boolean isOne = attribute.shape().elementCount() == 1;
    Primitive wanted = type.primitive().orElse(null);
    Primitive given = attribute.type().primitive().orElse(null);
    boolean isText =
        given == Primitive.CHAR || (isOne && attribute.values() instanceof Values.Texts);
    if (isOne && attribute.type().equals(type)) {
      return attribute;
    } else if (isText
        && (type instanceof ValueType.VariableString || type instanceof ValueType.FixedString)) {
      return Attribute.of(attribute.name(), List.of(attribute.text()));
    } else if (isText && wanted == Primitive.CHAR && Utf8.encode(attribute.text()).length <= 1) {
      return Attribute.of(attribute.name(), attribute.text().isEmpty() ? "\0" : attribute.text());
    } else if (isOne && !isText && given != null && wanted != null && wanted != Primitive.CHAR) {
      Numbers number = attribute.numbers();
      try {
        if (Elements.isFloating(wanted) || number.getDouble(0) == Math.rint(number.getDouble(0))) {
          return new Attribute(attribute.name(), type, attribute.shape(), number.as(wanted));
        }
      } catch (RangeException _) {
        throw model.refusal(what, "the fill value " + number + " does not fit " + type);
      }
    }
    throw model.refusal(
        what,
        "a fill value is one value of its variable's type, " + type + ", unlike " + attribute);
  }

  /** Checks any name. */
  static void require(Model model, String what, String name) throws UnsupportedFeatureException {
    if (name.indexOf(0) >= 0 || !(model.netCdf ? Utf8.isUnicode(name) : Utf8.isStorable(name))) {
      throw model.refusal(what, "a name holds no NUL and no lone surrogate");
    }
    byte[] bytes = Utf8.encode(name);
    int longest = model.netCdf ? LONGEST_NETCDF_BYTES : LONGEST_BYTES;
    if (bytes.length > longest) {
      throw model.refusal(
          what, "a name has at most %s bytes, not %s".formatted(longest, bytes.length));
    }
    if (model.netCdf && !suitsNetCdf(name)) {
      throw model.refusal(
          what,
          "a name starts with a letter, a digit or '_', holds no '/' or control character, and"
              + " does not end with a space");
    }
  }

  private static boolean suitsNetCdf(String name) {
    for (int i = 0; i < name.length(); i++) {
      char next = name.charAt(i);
      if (next < ' ' || next == 0x7f || next == '/') {
        return false;
      }
    }
    char first = name.charAt(0);
    return (first >= 0x80 || first == '_' || Character.isLetterOrDigit(first))
        && !name.endsWith(" ");
  }
}
