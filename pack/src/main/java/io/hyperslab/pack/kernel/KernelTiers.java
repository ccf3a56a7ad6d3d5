package io.hyperslab.pack.kernel;

/**
 * The limits that choose between tiers. Tests shrink them to reach every tier at once.
 *
 * @param hotRuns how many runs of a layout are copied in bulk before it gets a kernel
 * @param vectorBytes the vector width: 0 for none, or {@link #PREFERRED}
 * @param duels whether a new kernel must first prove faster than the one in use
 */
public record KernelTiers(long hotRuns, int vectorBytes, boolean duels) {
  /** Stands for the processor's own width, which is slow to look up. */
  public static final int PREFERRED = -1;

  /** A number of runs that keeps every layout on bulk copies. */
  public static final long NEVER = Long.MAX_VALUE;

  private static final String PROPERTY = "hyperslab.kernels";

  /** Cold bulk copies of so many runs take about as long as generating and compiling a kernel. */
  private static final long HOT_RUNS = 1 << 20;

  /** Returns the tuning that the system property asks for. */
  public static KernelTiers standard() {
    String tier = System.getProperty(PROPERTY, "vector");
    return switch (tier) {
      case "bulk" -> new KernelTiers(NEVER, 0, true);
      case "scalar" -> new KernelTiers(HOT_RUNS, 0, true);
      case "vector" -> new KernelTiers(HOT_RUNS, PREFERRED, true);
      default ->
          throw new IllegalArgumentException(
              PROPERTY + " must be bulk, scalar or vector, not " + tier);
    };
  }
}
