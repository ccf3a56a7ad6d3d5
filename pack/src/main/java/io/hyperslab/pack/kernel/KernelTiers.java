package io.hyperslab.pack.kernel;

/**
 * The limits that choose between tiers. Tests shrink them to reach every tier at once.
 *
 * @param hotNanos the estimated cost of the bulk copies after which a layout gets a kernel
 * @param lessons how many short calls a new kernel gets before it takes over
 * @param vectorBytes the vector width: 0 for none, or {@link #PREFERRED}
 */
public record KernelTiers(long hotNanos, int lessons, int vectorBytes) {
  /** Stands for the processor's own width, which is slow to look up. */
  public static final int PREFERRED = -1;

  /** A cost that keeps every layout on bulk copies. */
  public static final long NEVER = Long.MAX_VALUE;

  private static final String PROPERTY = "hyperslab.kernels";

  /** About a million short runs, which take as long as generating a kernel. */
  private static final long HOT_NANOS = 8_000_000;

  /** The JIT starts on a kernel after at most half of these, and works during the rest. */
  private static final int LESSONS = 6000;

  /** Returns the tuning that the system property asks for, as far as this JVM can serve it. */
  public static KernelTiers standard() {
    String tier = System.getProperty(PROPERTY, "vector");
    long hotNanos = optimises(System.getProperty("java.vm.info", "")) ? HOT_NANOS : NEVER;
    return switch (tier) {
      case "bulk" -> new KernelTiers(NEVER, 0, 0);
      case "scalar" -> new KernelTiers(hotNanos, LESSONS, 0);
      case "vector" -> new KernelTiers(hotNanos, LESSONS, PREFERRED);
      default ->
          throw new IllegalArgumentException(
              PROPERTY + " must be bulk, scalar or vector, not " + tier);
    };
  }

  /** Without the JIT's last tier, kernels allocate, and are slower than bulk copies. */
  private static boolean optimises(String vmInfo) {
    return !vmInfo.contains("emulated-client") && !vmInfo.contains("interpreted mode");
  }
}
