package io.hyperslab.tests.manual;

import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.INT32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Datatype;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Filter;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.tools.Copier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sentences of the manual that a reader could easily expect to be otherwise. */
class PromisesTest {
  @TempDir Path folder;

  @Test
  void overBindsOneItemOfADerivedTypeAndAllOfAPrimitive() {
    int[] memory = new int[6];
    assertThat(Datatype.contiguous(2, INT32).over(memory).sizeBytes()).isEqualTo(8);
    assertThat(INT32.over(memory).sizeBytes()).isEqualTo(24);
    assertThatIllegalArgumentException().isThrownBy(() -> INT32.over(new byte[6]));
  }

  @ParameterizedTest
  @ValueSource(ints = {Filter.ZSTANDARD, Filter.LZ4, Filter.LZF, Filter.BZIP2})
  void aCopyKeepsACompressionThatCanBeWritten(int id) throws IOException {
    Path source = compressed(id);
    for (Copier copier : changes()) {
      assertThat(filtersAfter(copier, source)).endsWith(id).doesNotContain(Filter.DEFLATE);
    }
    assertThat(filtersAfter(Copier.to(Cdf.V5), source)).isEmpty();
  }

  @Test
  void aCopyKeepsAnyOtherOnlyWhileItsChunksMove() throws IOException {
    Path source = compressed(Filter.BLOSC);
    assertThat(filtersAfter(Copier.sameFormat(), source)).containsExactly(Filter.BLOSC);
    assertThat(filtersAfter(Copier.to(Hdf5.FORMAT), source)).containsExactly(Filter.BLOSC);
    for (Copier copier : changes()) {
      assertThat(filtersAfter(copier, source)).containsExactly(Filter.SHUFFLE, Filter.DEFLATE);
    }
  }

  private static List<Copier> changes() {
    Copier same = Copier.sameFormat();
    return List.of(
        same.withSlice("x", 0, 3, 1),
        same.withChunk("x", 2),
        same.withShuffle(),
        same.withBitRound(9));
  }

  private Path compressed(int filterId) throws IOException {
    Path path = folder.resolve("source.nc");
    Encoding encoding =
        Encoding.defaults().withFilters(List.of(new Filter(filterId, "", 1, List.of())));
    var schema = Schema.builder();
    Variable values = schema.variable("values", FLOAT32, encoding, schema.dimension("x", 4));
    try (ArrayFile file = ArrayFile.create(path, NetCdf4.FORMAT, schema.build())) {
      file.write(values, new float[] {1, 2, 3, 4});
    }
    return path;
  }

  private List<Integer> filtersAfter(Copier copier, Path source) throws IOException {
    Path target = folder.resolve("copy");
    Files.deleteIfExists(target);
    copier.copy(source, target);
    try (ArrayFile file = ArrayFile.open(target)) {
      assertThat(file.readFloats("values")).startsWith(1, 2, 3);
      return file.variable("values").encoding().filters().stream().map(Filter::id).toList();
    }
  }
}
