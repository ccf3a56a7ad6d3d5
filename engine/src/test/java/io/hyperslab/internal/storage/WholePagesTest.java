package io.hyperslab.internal.storage;

import static io.hyperslab.pack.Primitive.BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.hint.Hints;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Slab;
import java.nio.ByteOrder;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A rank keeps for itself only pages in which no peer can have data. */
class WholePagesTest {
  private static final int PAGE = 64 << 10;
  private static final int LONG = 20 * PAGE;

  @Test
  void theEndsOfALongRunGoToAggregators() {
    WholePages parts = divide(run(5, LONG));
    assertThat(ranges(parts.own())).containsExactly(range(PAGE, LONG));
    assertThat(ranges(parts.shared())).containsExactly(range(5, PAGE), range(LONG, LONG + 5));
  }

  @Test
  void anAlignedRunStillSharesItsLastByte() {
    WholePages parts = divide(run(0, LONG));
    assertThat(ranges(parts.own())).containsExactly(range(0, LONG - PAGE));
    assertThat(ranges(parts.shared())).containsExactly(range(LONG - PAGE, LONG));
  }

  @Test
  void eachRunOfALayoutCounts() {
    Datatype two = Datatype.vector(2, LONG, LONG + 1, BYTE);
    Slab data = Slab.of(new byte[2 * LONG]);
    assertThat(ranges(divide(Transfer.of(0, two, data, ByteOrder.nativeOrder())).own()))
        .containsExactly(range(0, LONG - PAGE), range(LONG + PAGE, 2 * LONG));
  }

  @Test
  void shortOrOverlappingRunsAreLeftWhole() {
    Transfer[] all = {
      run(1, 16 * PAGE), run(LONG, 3 * LONG), run(LONG + 9, 1), run(2 * LONG, LONG)
    };
    assertThat(divide(all).own()).isEmpty();
    assertThat(divide(all).shared()).containsExactly(all);
  }

  @ParameterizedTest
  @CsvSource({
    "cb_buffer_size, 8192, false",
    "storage, aggregated, true",
    "cb_nodes, 1, true",
    "cb_grouping, stripe, true",
    "striping_unit, 4096, true",
    "striping_factor, 2, true"
  })
  void hintsAboutWritersAreFollowed(String key, String value, boolean chooses) {
    assertThat(StorageHints.of(Hints.none().with(key, value), 2).choosesWriters())
        .isEqualTo(chooses);
  }

  private static WholePages divide(Transfer... sorted) {
    return WholePages.of(List.of(sorted), StorageLimits.defaults());
  }

  private static Transfer run(long startBytes, int sizeBytes) {
    return Transfer.of(startBytes, Slab.of(new byte[sizeBytes]));
  }

  private static String range(long startBytes, long endBytes) {
    return startBytes + ".." + endBytes;
  }

  private static List<String> ranges(List<Transfer> transfers) {
    return transfers.stream().map(each -> range(each.startBytes, each.endBytes)).toList();
  }
}
