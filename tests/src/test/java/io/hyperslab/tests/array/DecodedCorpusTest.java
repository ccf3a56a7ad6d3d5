package io.hyperslab.tests.array;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.Shared;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Decodes every variable of the corpus beside netCDF4-python and xarray. */
@Tag("reference")
class DecodedCorpusTest {
  @TempDir Path folder;

  @Test
  void everyValueIsThatOfBothLibrariesOrOfTheOneThatFollowsTheRules() throws IOException {
    var files = new ArrayList<Path>();
    for (String part : List.of("cdf", "h5", "field")) { // The files in e3sm hold only headers.
      files.addAll(Shared.files("corpus/" + part));
    }
    String script;
    try (InputStream source = getClass().getResourceAsStream("decoded.py")) {
      script = new String(source.readAllBytes(), UTF_8);
    }
    List<String> entries = Tools.python(script, folder, files).lines().toList();
    var differences = new TreeSet<String>();
    int compared = 0;
    for (String entry : entries) {
      String[] fields = entry.split("\t", -1);
      Path path = Path.of(fields[1]);
      String name = fields[2];
      try (ArrayFile file = ArrayFile.open(path)) {
        if (file.find(name).orElse(null) instanceof Variable variable) {
          String difference =
              compare(file, variable, load(fields[0] + ".netcdf4"), load(fields[0] + ".xarray"));
          if (!difference.isEmpty()) {
            differences.add(path.getFileName() + " " + name + ": " + difference);
          }
          compared++;
        }
      }
    }
    assertThat(compared).isGreaterThan(4000);
    // That variable was never written nor filled, so netCDF-C returns whatever its memory held.
    differences.removeIf(line -> line.startsWith("netcdf-c_f03tst_open_mem.nc /var2"));
    assertThat(differences).isEmpty();
  }

  /** Follows netCDF4-python, except where docs/decoding.md says otherwise. */
  private static String compare(
      ArrayFile file, Variable variable, double[] netCdf4, double[] xarray) throws IOException {
    double[] ours = file.readDecoded(variable);
    if (ours.length != netCdf4.length) {
      return ours.length + " values, not " + netCdf4.length;
    }
    boolean hasNoDefault =
        file.attribute(variable, Attribute.FILL_VALUE).isEmpty()
            && (file.format().id().equals("hdf5")
                || variable.type().primitive().orElseThrow().sizeBytes() == 1);
    boolean isUnsignedByRange =
        variable.type().equals(ValueType.of(Primitive.INT8))
            && file.attribute(variable, "valid_range")
                .equals(Optional.of(Attribute.of("valid_range", 0.0, 255.0)));
    for (int i = 0; i < ours.length; i++) {
      double shift = isUnsignedByRange && xarray[i] < 0 ? 256 : 0;
      if (!isClose(ours[i], netCdf4[i] + shift)
          && !(hasNoDefault && Double.isNaN(netCdf4[i]) && isClose(ours[i], xarray[i] + shift))) {
        return "element %s is %s, beside %s and %s".formatted(i, ours[i], netCdf4[i], xarray[i]);
      }
    }
    return "";
  }

  private static boolean isClose(double ours, double theirs) {
    return Double.compare(ours + 0.0, theirs + 0.0) == 0
        || Math.abs(ours - theirs) <= 1e-6 * Math.abs(theirs);
  }

  private double[] load(String name) throws IOException {
    return MemorySegment.ofArray(Files.readAllBytes(folder.resolve(name)))
        .toArray(JAVA_DOUBLE_UNALIGNED);
  }
}
