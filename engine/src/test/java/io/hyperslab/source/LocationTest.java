package io.hyperslab.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Names only: nothing here makes a request. */
class LocationTest {
  @ParameterizedTest
  @CsvSource({
    "https://u:p@h.invalid/a/m.h5?sig=1, d 1.h5, https://u:p@h.invalid/a/d%201.h5, true",
    "https://h.invalid/a/m.h5, b/../c/./d?#.h5, https://h.invalid/a/c/d%3F%23.h5, true",
    "https://h.invalid/a/m.h5, %2e%2e/d.h5, https://h.invalid/a/%252e%252e/d.h5, true",
    "https://h.invalid/a/m.h5, ../ab/d.h5, https://h.invalid/ab/d.h5, false",
    "https://h.invalid/a/m.h5, ..\\d.h5, https://h.invalid/a/..%5Cd.h5, false",
    "https://h.invalid/a/m.h5, //other.invalid/d.h5, https://h.invalid/other.invalid/d.h5, false",
    "s3://b_1/a/m.h5, ../../../d.h5, s3://b_1/d.h5, false",
    "jar:file:/z.zip!/a/m.h5, d.h5, jar:file:/z.zip!/a/d.h5, true",
    "jar:file:/z.zip!/m.h5, ../../d.h5, jar:file:/z.zip!/d.h5, true"
  })
  void aSiblingStaysOnItsServer(String base, String name, URI expected, boolean isInside)
      throws IOException {
    Location sibling = Location.parse(base).sibling(name);
    assertThat(sibling.uri()).isEqualTo(expected);
    assertThat(sibling.isInside(Location.parse(base).folder())).isEqualTo(isInside);
    assertThat(sibling.isInside(Location.parse("https://elsewhere.invalid/"))).isFalse();
  }

  @Test
  void aSymbolicLinkDoesNotCountAsInside(@TempDir Path root) throws IOException {
    Path folder = Files.createDirectory(root.resolve("in"));
    Files.createSymbolicLink(folder.resolve("out"), root);
    Location master = Location.of(folder.resolve("m.h5"));
    assertThat(master.sibling("new/d.h5").isInside(master.folder())).isTrue();
    assertThat(master.sibling("out/d.h5").isInside(master.folder())).isFalse();
    assertThat(master.sibling("../inner/d.h5").isInside(master.folder())).isFalse();
  }

  @Test
  void textIsAPathUnlessItStartsWithAScheme() {
    assertThat(Location.parse("12:30.nc").path()).contains(Path.of("12:30.nc"));
    assertThat(Location.parse("./s3://a").path()).isPresent();
    assertThat(Location.parse("file:///a%20b.nc").path()).contains(Path.of("/a b.nc"));
    assertThat(Location.parse("s3://b/a %41+.nc").fileName()).isEqualTo("a %41+.nc");
    assertThat(Location.parse("https://h.invalid/a%20b+.nc?q").fileName()).isEqualTo("a b+.nc");
  }

  @Test
  void anUnknownSchemeIsNamed() {
    assertThatThrownBy(() -> SourceProvider.of(URI.create("gopher://h.invalid/a?hush")))
        .hasMessage(
            "gopher://h.invalid/a: no SourceProvider is installed for the scheme gopher"
                + "; if it is in a merged jar, merge the files in META-INF/services too");
  }
}
