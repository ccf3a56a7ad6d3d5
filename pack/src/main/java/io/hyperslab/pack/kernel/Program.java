package io.hyperslab.pack.kernel;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The loop bodies of a kernel.
 *
 * @param exact copies one item, and touches nothing else
 * @param wide if present, copies most of the items
 */
record Program(String name, Consumer<Body> exact, @Nullable Wide wide) {
  /**
   * A body that may copy several items, read gaps, and store past its own packed bytes, which later
   * items then overwrite.
   *
   * @param slackItems how many items must follow a step for it to stay in range
   * @param reachBytes if positive, how far past a listed item's place the body reads; an item too
   *     near the end of memory is copied exactly
   */
  record Wide(Consumer<Body> body, int items, int slackItems, long reachBytes) {}
}
