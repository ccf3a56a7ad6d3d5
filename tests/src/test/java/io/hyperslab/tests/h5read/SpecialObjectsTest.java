package io.hyperslab.tests.h5read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Links, refusals, and the types that h5py cannot read back. */
@Tag("reference")
class SpecialObjectsTest {
  @TempDir static Path folder;
  private static ArrayFile file;

  @BeforeAll
  static void open() throws IOException {
    Scripts.generate(folder, "special");
    file = ArrayFile.open(folder.resolve("special/special.h5"));
  }

  @AfterAll
  static void close() throws IOException {
    file.close();
  }

  @ParameterizedTest
  @CsvSource({
    "virtual, is a virtual dataset",
    "external, has external storage",
    "outside, external link 'outside' to 'other.h5:/data'",
    "blosc2, filter 32026 (blosc2)",
    "regions, dataset region reference",
    "loop, more than 16 soft links"
  })
  void whatIsLeftOutIsRefusedByNameForThatObjectAlone(String name, String reason)
      throws IOException {
    assertThatThrownBy(
            () -> {
              Variable variable = file.variable(name);
              file.readValues(variable, file.shape(variable).whole());
            })
        .isInstanceOf(UnsupportedFeatureException.class)
        .hasMessageContainingAll("special.h5", "'/" + name + "'", reason);
    assertThat(file.readInts(file.variable("good"))).containsExactly(4, 5, 6);
  }

  @Test
  void aRefusedDatasetStillHasItsShapeAndAttributes() throws IOException {
    Variable virtual = file.variable("virtual");
    assertThat(file.shape(virtual)).isEqualTo(Shape.of(3));
    assertThat(file.attribute(virtual, "units").orElseThrow().text()).isEqualTo("K");
  }

  @Test
  void anUnsupportedAttributeLeavesItsNeighboursReadable() throws IOException {
    assertThat(file.attribute(Group.ROOT, "region").orElseThrow().type())
        .isEqualTo(new ValueType.Unsupported("dataset region reference"));
    assertThat(file.attribute(Group.ROOT, "title").orElseThrow().text()).isEqualTo("kept");
  }

  @Test
  void cyclesAreListedOnceAndCanBeWalked() throws IOException {
    assertThat(file.links())
        .filteredOn(link -> link.path().startsWith("/a/") || !link.detail().isEmpty())
        .extracting(Link::path, Link::kind, Link::detail)
        .containsExactly(
            tuple("/loop", Link.Kind.SOFT, "/loop"),
            tuple("/outside", Link.Kind.EXTERNAL, "other.h5:/data"),
            tuple("/a/b", Link.Kind.GROUP, ""),
            tuple("/a/root", Link.Kind.GROUP, ""),
            tuple("/a/soft", Link.Kind.SOFT, "b"),
            tuple("/a/b/up", Link.Kind.GROUP, ""),
            tuple("/a/b/values", Link.Kind.VARIABLE, ""));
    assertThat(file.readInts(file.variable("a/root/a/soft/up/b/values"))).containsExactly(1, 2, 3);
    assertThat(file.find("good/below")).isEmpty();
    assertThat(file.find("a/missing")).isEmpty();
  }

  @Test
  void aRegisteredCodecDecodesItsFilter() throws IOException {
    assertThat(file.readInts(file.variable("inverted"))).containsExactly(1, 2, 3, 4);
  }

  @Test
  void threeByteIntegersWidenWithTheirSign() throws IOException {
    assertThat(file.readInts(file.variable("three_bytes"))).containsExactly(-1, 8388607, -8388608);
  }

  @Test
  void revisedReferencesGivePaths() throws IOException {
    assertThat(file.readStrings(file.variable("revised"))).containsExactly("/a/b/values", "");
  }

  @Test
  void aComplexNumberIsItsTwoParts() throws IOException {
    float[] parts = new float[2];
    file.read(file.variable("complex"), Shape.of(1).whole(), Slab.of(parts));
    assertThat(parts).containsExactly(1.5f, -2f);
  }

  @Test
  void aNameThatIsNotUtf8IsFoundAsItIsListed() throws IOException {
    assertThat(file.readInts(file.variable("latin/13 \udce9"))).containsExactly(13);
    assertThat(file.variables(file.group("latin"))).hasSize(20);
  }

  @Test
  void aVariableShorterThanItsDimensionsIsFilledOnEveryAxis() throws IOException {
    try (ArrayFile netCdf = ArrayFile.open(folder.resolve("special/short.nc"))) {
      assertThat(netCdf.readInts(netCdf.variable("short")))
          .containsExactly(1, 2, -1, 3, 4, -1, -1, -1, -1);
    }
  }

  @Test
  void aFamilyOfFilesIsRefused() {
    assertThatThrownBy(() -> ArrayFile.open(folder.resolve("special/family0.h5")))
        .isInstanceOf(UnsupportedFeatureException.class)
        .hasMessageContainingAll("NCSAfami", "h5repart");
  }

  @ParameterizedTest
  @CsvSource({"h5_view, both", "h5_read_threads, 0", "h5_chunk_cache_size, 1M"})
  void aWrongHintIsNamed(String key, String value) {
    assertThatThrownBy(
            () -> ArrayFile.open(file.path(), FileOptions.defaults().withHint(key, value)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll(key, "'" + value + "'");
  }
}
