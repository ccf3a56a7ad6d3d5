package io.hyperslab.aeron.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class BudgetTest {
  private static final long MIB = 1 << 20;

  private static Budget fit(long freeBytes, int ranks) {
    return Budget.fit(freeBytes, ranks, 0, Integer.MAX_VALUE);
  }

  @Test
  void aRanksBuffersStayUnder64MiB() {
    for (int ranks = 1; ranks <= 256; ranks++) {
      int termBytes = fit(1L << 40, ranks).termBytes();
      assertThat(Budget.usedBytes(termBytes, ranks, 0) / ranks).isLessThan(64 * MIB);
    }
  }

  @Test
  void moreLogsThanAProcessCanMapAreRefused() throws IOException {
    Budget.requireMappings(254, 0, 65_530);
    assertThatThrownBy(() -> Budget.requireMappings(255, 0, 65_530))
        .hasMessageContainingAll("255 ranks", "vm.max_map_count is 65530");
    assertThatThrownBy(() -> Budget.requireMappings(64, 960, 65_530))
        .hasMessageContaining("64 ranks");
  }

  @Test
  void sixteenRanksFitAContainer() {
    for (int ranks = 1; ranks <= 16; ranks++) {
      Budget budget = fit(64 * MIB, ranks);
      assertThat(budget.spareBytesPerRank()).isPositive();
      assertThat(
              Budget.usedBytes(budget.termBytes(), ranks, 0) + ranks * budget.spareBytesPerRank())
          .isLessThanOrEqualTo(64 * MIB);
    }
    assertThat(fit(64 * MIB, 18).spareBytesPerRank()).isNegative();
  }
}
