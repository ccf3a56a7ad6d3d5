package io.hyperslab.h5.edit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.message.NetCdfNames;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.text.Normalizer;
import java.util.List;

/** The rules for new names. */
final class Names {
  private static final int LONGEST_BYTES = 4000;
  private static final int LONGEST_NETCDF_BYTES = 256;

  private Names() {}

  /** Returns text in the form that netCDF stores and looks up. */
  static String normalized(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFC);
  }

  /** Returns a schema whose names are all normalized. */
  static Schema normalized(Schema schema) {
    Schema.Builder out = Schema.builder();
    schema.groups().forEach(group -> out.group(normalized(group.path())));
    schema.dimensions().forEach(dimension -> out.add(normalized(dimension)));
    for (Variable variable : schema.variables()) {
      List<Dimension> axes = variable.dimensions().stream().map(Names::normalized).toList();
      out.add(
          new Variable(normalized(variable.path()), variable.type(), axes, variable.encoding()));
    }
    return out.build();
  }

  private static Dimension normalized(Dimension dimension) {
    return new Dimension(normalized(dimension.path()), dimension.fixedLength());
  }

  /** Checks the name of a group, variable or dimension, which is part of {@code what}. */
  static void requireLinkName(Model model, String what, String name)
      throws UnsupportedFeatureException {
    require(model, what, name);
    if (name.equals(".") || (model.netCdf && name.startsWith(NetCdfNames.NON_COORDINATE))) {
      throw model.refusal(what, "the format keeps that name for itself");
    }
  }

  /** Checks an attribute's name. */
  static void requireAttributeName(Model model, String what, String name)
      throws UnsupportedFeatureException {
    require(model, what, name);
    if (model.netCdf && NetCdfNames.RESERVED.contains(name)) {
      throw model.refusal(what, "the format keeps that name for itself");
    }
  }

  private static void require(Model model, String what, String name)
      throws UnsupportedFeatureException {
    byte[] bytes = name.getBytes(UTF_8);
    int longest = model.netCdf ? LONGEST_NETCDF_BYTES : LONGEST_BYTES;
    if (bytes.length > longest) {
      throw model.refusal(
          what, "a name has at most %s bytes, not %s".formatted(longest, bytes.length));
    }
    if (name.indexOf(0) >= 0 || !name.equals(new String(bytes, UTF_8))) {
      throw model.refusal(what, "a name holds no NUL and no lone surrogate");
    }
    if (model.netCdf && !suitsNetCdf(name)) {
      throw model.refusal(
          what,
          "a name starts with a letter, a digit or '_', holds no '/' or control character, and"
              + " does not end with a space");
    }
  }

  private static boolean suitsNetCdf(String name) {
    char first = name.charAt(0);
    return (first >= 0x80 || first == '_' || Character.isLetterOrDigit(first))
        && name.chars().noneMatch(next -> next < ' ' || next == 0x7f || next == '/')
        && !name.endsWith(" ");
  }
}
