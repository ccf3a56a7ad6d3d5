package io.hyperslab.tests.span;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;

/** The files of virtual.py, and their comparison with what h5py read from them. */
final class Fixtures {
  static final FileOptions FOLLOWING = FileOptions.defaults().followingLinks();
  static final Path SCRIPT =
      Shared.project().resolve("tests/src/test/resources/io/hyperslab/tests/span/virtual.py");
  static final Path FOLDER = SCRIPT.resolveSibling("fixtures");

  private Fixtures() {}

  /** Copies the committed files into a folder of any file system, and returns it. */
  static Path copyTo(Path folder) throws IOException {
    try (var files = Files.walk(FOLDER)) {
      for (Path path : files.filter(Files::isRegularFile).toList()) {
        Path target = folder.resolve(FOLDER.relativize(path).toString());
        Files.createDirectories(target.getParent());
        Files.copy(path, target);
      }
    }
    return folder;
  }

  /** Compares the variables under a group of h5py's copy, whole and in parts, and counts them. */
  static int compare(ArrayFile file, Path copy, String group) throws IOException {
    int count = 0;
    try (ArrayFile expected = ArrayFile.open(copy)) {
      for (Variable model : expected.variables()) {
        compare(file, file.variable(model.path().substring(group.length() + 1)), expected, model);
        count++;
      }
    }
    return count;
  }

  private static void compare(ArrayFile file, Variable own, ArrayFile expected, Variable model)
      throws IOException {
    Shape shape = expected.shape(model);
    String what = file.path() + " " + own;
    assertThat(own.type()).as(what).isEqualTo(model.type());
    assertThat(file.shape(own)).as(what).isEqualTo(shape);
    var random = new Random(1);
    for (int i = 0; i < 8; i++) {
      Region region = i == 0 ? shape.whole() : Samples.region(shape, random);
      assertThat(file.readValues(own, region))
          .as("%s %s", what, region)
          .isEqualTo(expected.readValues(model, region));
      if (own.type().datatype().isPresent()) {
        long sizeBytes = own.type().datatype().get().sizeBytes() * region.elementCount();
        byte[][] bits = new byte[2][(int) sizeBytes];
        random.nextBytes(bits[0]);
        file.read(own, region, bits[0]);
        expected.read(model, region, bits[1]);
        assertThat(bits[0]).as("%s %s", what, region).isEqualTo(bits[1]);
      }
      if (own.type().primitive().isPresent()) {
        assertThat(file.readDoubles(own, region)).isEqualTo(expected.readDoubles(model, region));
      }
    }
  }
}
