package io.hyperslab.tests.array;

import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.FLOAT64;
import static io.hyperslab.pack.Primitive.INT16;
import static io.hyperslab.pack.Primitive.INT64;
import static io.hyperslab.pack.Primitive.INT8;
import static io.hyperslab.pack.Primitive.UINT16;
import static io.hyperslab.pack.Primitive.UINT64;
import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.hyperslab.HyperslabException;
import io.hyperslab.RangeException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.EachFormat;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Each rule of docs/decoding.md. Plain HDF5 lets attributes have any type, as files in the wild do.
 */
class DecodingTest {
  private static final Attribute TENTHS = Attribute.of("scale_factor", 0.1f);

  @TempDir Path folder;
  private Format format = Hdf5.FORMAT;

  @Test
  void markersOfAnotherTypeMask() throws IOException {
    assertDecoded(shorts(-999, 5), new double[] {NaN, 5}, Attribute.of("_FillValue", -999.0));
    assertDecoded(shorts(-999, 5), new double[] {NaN, 5}, Attribute.of("_FillValue", "-999"));
    assertDecoded(shorts(1, 2, 3), new double[] {NaN, 2, NaN}, Attribute.of("missing_value", 1, 3));
    assertDecoded(shorts(1, 0), new double[] {1, 0}, Attribute.of("missing_value", 1.5, 65536));
    assertDecoded(shorts(1), new double[] {1}, Attribute.of("missing_value", "none"));
    assertDecoded(
        Slab.of(new float[] {1e20f, 2}), new double[] {NaN, 2}, Attribute.of("_FillValue", 1e20));
    assertDecoded(
        Slab.of(new double[] {1e20, 1e20f, 2}),
        new double[] {NaN, NaN, 2},
        Attribute.of("_FillValue", 1e20f));
  }

  @Test
  void wideIntegersAreComparedBeforeTheyAreRounded() throws IOException {
    long fill = Long.MIN_VALUE + 2;
    Slab near = Slab.of(new long[] {fill, fill + 100});
    assertDecoded(near, new double[] {NaN, -0x1p63}, Attribute.of("_FillValue", fill));
    assertDecoded(near, new double[] {NaN, -0x1p63}, Attribute.of("valid_min", fill + 1));
    assertDecoded(near, new double[] {NaN, -0x1p63}, Attribute.of("missing_value", "" + fill));
    format = Cdf.V5;
    assertDecoded(near, new double[] {NaN, -0x1p63});
    assertDecoded(UINT64.over(new long[] {-2, -100, 1}), new double[] {NaN, 0x1p64, 1});
  }

  @Test
  void onlyNetCdfHasDefaultsAndNotForBytes() throws IOException {
    Slab saturated = UINT16.over(new short[] {-1, 0});
    assertDecoded(saturated, new double[] {65535, 0});
    format = Cdf.V5;
    assertDecoded(saturated, new double[] {NaN, 0});
    assertDecoded(bytes(-127), new double[] {-127});
    assertDecoded(shorts(-32767), new double[] {32769}, Attribute.of("_Unsigned", "true"));
  }

  @Test
  void integersAreUnsignedByAFlagOrByTheirRange() throws IOException {
    double[] unsigned = {1, 200};
    for (Attribute hint :
        List.of(
            Attribute.of("_Unsigned", "True"),
            Attribute.of("_Unsigned", 1),
            Attribute.of("valid_range", 0, 255),
            Attribute.of("valid_range", 0.0, 255.0))) {
      assertDecoded(bytes(1, -56), unsigned, hint);
    }
    assertDecoded(
        bytes(1, -56), unsigned, Attribute.of("valid_min", 0), Attribute.of("valid_max", 250));
    assertDecoded(bytes(1, -56), new double[] {1, -56}, Attribute.of("_Unsigned", 0));
    assertDecoded(bytes(1, -56), new double[] {1, NaN}, Attribute.of("valid_range", 0, 100));
    assertDecoded(
        bytes(1, -56, -5, -1),
        new double[] {1, 200, NaN, NaN},
        Attribute.of("_Unsigned", "true"),
        Attribute.of("valid_range", Numbers.of(bytes(0, -6))),
        Attribute.of("missing_value", -1));
  }

  @Test
  void floatLimitsOnPackedIntegersArePhysical() throws IOException {
    Slab stored = shorts(-1, 0, 1000, 1001, 3000);
    double[] upTo100 = {NaN, 0, 1000 * (double) 0.1f, NaN, NaN};
    assertDecoded(stored, upTo100, TENTHS, Attribute.of("valid_range", 0f, 100f));
    assertDecoded(stored, upTo100, TENTHS, Attribute.of("valid_range", 0, 1000));
    assertDecoded(
        stored,
        new double[] {NaN, 0, -2000, NaN, NaN},
        Attribute.of("scale_factor", -2.0),
        Attribute.of("valid_range", -2000.0, 0.0));
  }

  @Test
  void textSpellsNumbersOrBlamesTheFile() throws IOException {
    assertDecoded(shorts(2, 4), new double[] {1, 2}, Attribute.of("scale_factor", "0.5"));
    assertDecoded(shorts(2, 4), new double[] {2, NaN}, Attribute.of("valid_range", "0, 3"));
    for (Attribute senseless :
        List.of(
            Attribute.of("scale_factor", "half"),
            Attribute.of("scale_factor", 1.0, 2.0),
            Attribute.of("add_offset", NaN),
            Attribute.of("_Unsigned", 7),
            Attribute.of("_Unsigned", "maybe"),
            Attribute.of("valid_range", 9, 1))) {
      try (ArrayFile file = create(INT16, 1, senseless)) {
        assertThatThrownBy(() -> file.readDecoded(file.variable("v")))
            .isInstanceOf(HyperslabException.class)
            .hasMessageContainingAll(file.path().toString(), senseless.toString());
      }
    }
  }

  @EachFormat
  void encodingIsTheInverseOfDecoding(Format each) throws IOException {
    format = each;
    double[] kelvins = new Random(1).doubles(1000, 200, 320).toArray();
    kelvins[0] = 288.15;
    kelvins[1] = NaN;
    Attribute[] packing = {Attribute.of("scale_factor", 0.01), Attribute.of("add_offset", 280.0)};
    for (Primitive type : List.of(INT16, INT64, FLOAT32, FLOAT64)) {
      try (ArrayFile file = create(type, kelvins.length, packing)) {
        Variable v = file.variable("v");
        file.writeEncoded(v, file.shape(v).whole(), kelvins);
        assertThat(file.readDouble(v, 0)).isCloseTo(815, within(1e-9));
        assertThat(file.readDecoded(v)).containsExactly(kelvins, within(0.005));
      }
    }
  }

  @Test
  void aValueThatWouldNotComeBackIsRefused() throws IOException {
    Attribute[] coding = {
      TENTHS, Attribute.of("_Unsigned", "true"), Attribute.of("valid_max", 250)
    };
    try (ArrayFile file = create(INT8, 2, coding)) {
      Variable v = file.variable("v");
      Region both = file.shape(v).whole();
      file.writeEncoded(v, both, new double[] {20, 0.1});
      for (double unfit : new double[] {25.1, 26, -0.1, NaN, Double.POSITIVE_INFINITY}) {
        assertThatThrownBy(() -> file.writeEncoded(v, both, new double[] {0, unfit}))
            .isInstanceOf(RangeException.class)
            .hasMessageContaining("element 1");
      }
      assertThat(file.readBytes(v, both)).containsExactly(-56, 1);
      file.commit();
    }
  }

  private void assertDecoded(Slab stored, double[] expected, Attribute... attributes)
      throws IOException {
    try (ArrayFile file = create(stored.primitive().orElseThrow(), expected.length, attributes)) {
      file.write(file.variable("v"), stored);
      assertThat(file.readDecoded(file.variable("v")))
          .as("%s", List.of(attributes))
          .containsExactly(expected);
    }
  }

  private ArrayFile create(Primitive type, int length, Attribute... attributes) throws IOException {
    var schema = Schema.builder();
    Variable v = schema.variable("v", type, schema.dimension("n", length));
    List.of(attributes).forEach(attribute -> schema.attribute(v, attribute));
    return ArrayFile.create(
        folder.resolve("coded"), format, schema.build(), FileOptions.defaults().replacing());
  }

  private static Slab shorts(int... values) throws RangeException {
    return typed(INT16, values);
  }

  private static Slab bytes(int... values) throws RangeException {
    return typed(INT8, values);
  }

  private static Slab typed(Primitive type, int... values) throws RangeException {
    MemorySegment bits = Numbers.of(Slab.of(values)).as(type).bits();
    return type.over(bits);
  }
}
