package io.hyperslab.tests.array;

import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.INT16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.EachFormat;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShortFormsTest {
  @TempDir Path folder;

  private static Schema.Builder schema() {
    var schema = Schema.builder();
    Dimension time = schema.unlimited("time");
    Dimension lat = schema.dimension("latitude", 2);
    schema.variable("latitude", FLOAT32, lat);
    Variable heat = schema.variable("temperature", INT16, time, lat);
    return schema
        .attribute(heat, "units", "K")
        .attribute(heat, "scale_factor", 0.5)
        .attribute(Group.ROOT, "corners", 1, 2)
        .fillValue(heat, -1);
  }

  @EachFormat
  void aWholeWriteGrowsItsUnlimitedAxisAndNeverShrinksIt(Format format) throws IOException {
    Path path = folder.resolve("a.nc");
    try (var file = ArrayFile.create(path, format, schema().build())) {
      Variable heat = file.variable("temperature");
      file.write(heat, new int[] {1, 2});
      file.writeEncoded(heat, new double[] {1, 2.1, Double.NaN, 4});
      assertThatThrownBy(() -> file.write(heat, new short[2])).hasMessageContaining("4 elements");
      assertThatThrownBy(() -> file.write(heat, new float[5]))
          .hasMessageContaining("no whole number of records");
      assertThatThrownBy(() -> file.write(file.variable("latitude"), new double[4]))
          .hasMessageContaining("2 elements");
      file.commit();
    }
    try (var file = ArrayFile.open(path)) {
      assertThat(file.readInts("temperature")).containsExactly(2, 4, -1, 8);
      assertThat(file.readDecoded("temperature")).containsExactly(1, 2, Double.NaN, 4);
    }
  }

  @EachFormat
  void attributesComeInOneCall(Format format) throws IOException {
    try (var file = ArrayFile.create(folder.resolve("a.nc"), format, schema().build())) {
      assertThat(file.textAttribute("temperature", "units")).isEqualTo("K");
      assertThat(file.textAttribute("/", "title", "none")).isEqualTo("none");
      assertThat(file.numberAttribute("temperature", "_FillValue")).isEqualTo(-1);
      assertThat(file.numberAttribute("temperature", "scale_factor", 1)).isEqualTo(0.5);
      assertThat(file.numberAttribute("latitude", "scale_factor", 1)).isEqualTo(1);
      assertThatThrownBy(() -> file.numberAttribute("/", "corners"))
          .hasMessageContaining("holds 2 numbers");
      assertThatThrownBy(() -> file.numberAttribute("temperature", "units", 0))
          .hasMessageContaining("not numbers");
    }
  }

  @Test
  void aWrongNameGetsTheNearest() throws IOException {
    var schema = schema();
    schema.variable("ocean/salinity", FLOAT32, schema.dimension("ocean/depth", 1));
    try (var file = ArrayFile.create(folder.resolve("a.nc"), NetCdf4.FORMAT, schema.build())) {
      assertThatThrownBy(() -> file.readFloats("Temprature"))
          .hasMessageEndingWith("has no variable 'Temprature'; did you mean 'temperature'?");
      assertThatThrownBy(() -> file.variable("salinity")).hasMessageEndingWith("'ocean/salinity'?");
      assertThatThrownBy(() -> file.variable("/ocaen/salinity"))
          .hasMessageEndingWith("mean 'ocean/salinity'?");
      assertThatThrownBy(() -> file.variable("ocean"))
          .hasMessageEndingWith(
              "which is a group; it has 'latitude', 'temperature' and 'ocean/salinity'");
      assertThatThrownBy(() -> file.dimension("lat")).hasMessageEndingWith("mean 'latitude'?");
      assertThatThrownBy(() -> file.dimension("tiem")).hasMessageEndingWith("mean 'time'?");
      assertThatThrownBy(() -> file.group("oceans")).hasMessageEndingWith("mean 'ocean'?");
      assertThatThrownBy(() -> file.textAttribute("temperature", "unit"))
          .hasMessageEndingWith("has no attribute '/temperature:unit'; did you mean 'units'?");
    }
  }

  @Test
  void aSchemaTakesOtherEncodings() throws IOException {
    Schema plain = schema().build();
    Schema packed =
        plain.withEncodings(
            each -> each.rank() > 1 ? Encoding.defaults().withDeflate(3) : each.encoding());
    try (var file = ArrayFile.create(folder.resolve("a.nc"), NetCdf4.FORMAT, packed)) {
      assertThat(file.variable("temperature").encoding().deflateLevel()).hasValue(3);
      assertThat(file.variable("latitude").encoding().deflateLevel()).isEmpty();
    }
    assertThat(packed.attributes()).isEqualTo(plain.attributes());
  }
}
