package io.hyperslab.aeron.chronicle;

import io.hyperslab.HyperslabException;
import java.io.IOException;

/** Prepares the JVM for Chronicle's first use. */
final class Chronicle {
  private Chronicle() {}

  /** Keeps Chronicle from loading a stray {@code system.properties} into the user's JVM. */
  static void prepare() {
    System.getProperties().putIfAbsent("system.properties", "hyperslab-chronicle.properties");
  }

  /** Refuses, with the remedy, a JVM in which Chronicle cannot map a file. */
  static void prepareToMap() throws IOException {
    Module base = Object.class.getModule();
    Module core = net.openhft.chronicle.core.OS.class.getModule();
    if (!base.isExported("sun.nio.ch", core) || !base.isOpen("java.lang.reflect", core)) {
      String target = core.isNamed() ? core.getName() : "ALL-UNNAMED";
      throw new HyperslabException(
          "traces need the JVM options --add-exports java.base/sun.nio.ch=%s --add-opens java.base/java.lang.reflect=%s"
              .formatted(target, target));
    }
    prepare();
  }
}
