package io.hyperslab.h5;

import static io.hyperslab.pack.Primitive.INT16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What netCDF-C would hide or could not read is refused or converted. */
class NetCdfRulesTest {
  @TempDir Path folder;
  private final Schema.Builder schema = Schema.builder();
  private final Dimension x = schema.dimension("x", 2);
  private final Variable v = schema.variable("v", INT16, x);

  @Test
  void namesThatNetCdfCKeepsAreRefused() throws IOException {
    try (ArrayFile file = create()) {
      for (String name :
          List.of("_Format", "_IsNetcdf4", "_SuperblockVersion", "_Codecs", "_nczarr_attr")) {
        refused("keeps that name", () -> file.define(Group.ROOT, Attribute.of(name, 1)));
        refused("keeps that name", () -> file.define(v, Attribute.of(name, 1)));
      }
      file.commit();
    }
  }

  @Test
  void aNameMustHaveRoomForThePrefixThatItGains() throws IOException {
    String longest = "n".repeat(256);
    schema.variable(longest, INT16, schema.dimension(longest, 1));
    String tooLong = "m".repeat(242);
    Dimension m = schema.dimension(tooLong, 1);
    String other = "o".repeat(242);
    schema.variable(other, INT16);
    try (ArrayFile file = create()) {
      var variable = Schema.builder();
      variable.variable(tooLong, INT16, x, m);
      refused("241 bytes", () -> file.define(variable.build()));
      var dimension = Schema.builder();
      dimension.dimension(other, 1);
      refused("241 bytes", () -> file.define(dimension.build()));
      refused("241 bytes", () -> file.rename(v, tooLong));
      refused("241 bytes", () -> file.rename(x, other));
      file.commit();
    }
  }

  @Test
  void aFillValueBecomesOneValueOfItsVariablesType() throws IOException {
    schema.attribute(v, "_FillValue", -9.0);
    try (ArrayFile file = create()) {
      assertThat(file.attribute(v, "_FillValue").orElseThrow()).hasToString("_FillValue = -9s");
      assertThat(file.readInts(v)).containsExactly(-9, -9);
      for (Attribute unfit :
          List.of(
              Attribute.of("_FillValue", 1, 2),
              Attribute.of("_FillValue", 1.5),
              Attribute.of("_FillValue", 70_000),
              Attribute.of("_FillValue", "x"))) {
        var more = Schema.builder();
        more.attribute(more.variable("w", INT16, x), unfit);
        refused("fill value", () -> file.define(more.build()));
      }
      file.commit();
    }
  }

  private ArrayFile create() throws IOException {
    return ArrayFile.create(folder.resolve("rules.nc"), NetCdf4.FORMAT, schema.build());
  }

  private static void refused(String words, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOf(UnsupportedFeatureException.class)
        .hasMessageContaining(words);
  }
}
