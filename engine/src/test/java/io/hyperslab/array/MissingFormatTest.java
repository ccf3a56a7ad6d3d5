package io.hyperslab.array;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.CorruptFileException;
import io.hyperslab.UnsupportedFeatureException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** This module's tests run with no format on the class path. */
class MissingFormatTest {
  private static final String HDF5 = "\211HDF\r\n\032\n";

  @TempDir Path folder;

  @Test
  void theModuleThatIsMissingIsNamedWithTheRemedy() throws IOException {
    assertNeeds("hyperslab-format-h5", HDF5);
    assertNeeds("hyperslab-format-h5", " ".repeat(1024) + HDF5);
    assertNeeds("hyperslab-format-cdf5", "CDF\2 and a header");
    Path other = Files.writeString(folder.resolve("other"), "CDF is a format");
    assertThatThrownBy(() -> ArrayFile.open(other)).isInstanceOf(CorruptFileException.class);
  }

  private void assertNeeds(String module, String content) throws IOException {
    Path path = Files.writeString(folder.resolve("file"), content, ISO_8859_1);
    assertThatThrownBy(() -> ArrayFile.open(path))
        .isInstanceOf(UnsupportedFeatureException.class)
        .hasMessageContainingAll(module, "META-INF/services");
  }
}
