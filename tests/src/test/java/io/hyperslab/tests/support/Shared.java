package io.hyperslab.tests.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Where the project and the known answers lie. A missing folder fails the test. */
public final class Shared {
  private Shared() {}

  /** Returns the root of the checkout. */
  public static Path project() {
    return Path.of(System.getProperty("hyperslab.root"));
  }

  /** Returns a file or folder of known answers, such as "corpus/cdf". */
  public static Path path(String relative) {
    String folder = System.getenv("HYPERSLAB_SHARED");
    assertThat(folder).as("HYPERSLAB_SHARED, the folder with cases/ and corpus/").isNotBlank();
    Path path = Path.of(folder, relative);
    assertThat(path).exists();
    return path;
  }

  /** Returns the files in a folder of known answers, sorted; there is at least one. */
  public static List<Path> files(String relative) throws IOException {
    try (var listing = Files.list(path(relative))) {
      List<Path> files = listing.sorted().toList();
      assertThat(files).isNotEmpty();
      return files;
    }
  }
}
