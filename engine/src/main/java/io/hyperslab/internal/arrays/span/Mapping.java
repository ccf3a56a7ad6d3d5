package io.hyperslab.internal.arrays.span;

import org.jspecify.annotations.Nullable;

/**
 * Gives some elements of a virtual dataset the values of as many in another, in row-major order.
 *
 * @param file a pattern for the source's file, or "." for the virtual dataset's own
 * @param dataset a pattern for the source's path
 * @param source null for all of the source, whatever its shape
 */
public record Mapping(String file, String dataset, @Nullable ElementSet source, ElementSet target) {
  /** Tells whether each block of an unlimited target has a source of its own. */
  public boolean isSeries() {
    return target.unlimitedAxis() >= 0 && (source == null || source.unlimitedAxis() < 0);
  }

  /** Tells whether the names differ from block to block. */
  public boolean isNumbered() {
    return !fileName(0).equals(fileName(1)) || !datasetName(0).equals(datasetName(1));
  }

  /** Returns the name of a block's file. */
  public String fileName(long block) {
    return expand(file, block);
  }

  /** Returns the path of a block's dataset. */
  public String datasetName(long block) {
    return expand(dataset, block);
  }

  /** In a pattern "%b" stands for the block's number, and "%%" for a per cent sign. */
  private static String expand(String pattern, long block) {
    if (pattern.indexOf('%') < 0) {
      return pattern;
    }
    var name = new StringBuilder();
    for (int i = 0; i < pattern.length(); i++) {
      if (pattern.startsWith("%b", i)) {
        name.append(block);
        i++;
      } else {
        name.append(pattern.charAt(i));
        i += pattern.startsWith("%%", i) ? 1 : 0;
      }
    }
    return name.toString();
  }
}
