package io.hyperslab.tools;

import io.hyperslab.HyperslabException;
import io.hyperslab.array.ArrayFile;
import java.io.IOException;

/**
 * Compares what two files of any formats hold: names, dimensions, types, attributes and stored
 * values. How they hold it does not count: format, chunks, filters, byte order and the order of
 * definitions. Calls are independent, and their memory does not grow with the data. Immutable.
 */
public final class Comparison {
  private static final Comparison EXACT = new Comparison(0);

  private final double tolerance;

  /** Hears each difference, as it is found. */
  @FunctionalInterface
  public interface Listener {
    /**
     * Receives one difference.
     *
     * @param place a path, with an attribute's name after a colon or an element's index in brackets
     * @param difference what the first file has there, and what the second
     */
    void differs(String place, String difference) throws IOException;
  }

  private Comparison(double tolerance) {
    this.tolerance = tolerance;
  }

  /** Takes numbers as equal if their values are, whatever their types. Any NaN equals any other. */
  public static Comparison exact() {
    return EXACT;
  }

  /** Also takes numbers as equal that are at most this far apart. */
  public static Comparison within(double tolerance) {
    if (!(tolerance >= 0) || Double.isInfinite(tolerance)) {
      throw new IllegalArgumentException(
          "a tolerance must be a finite number of 0 or more, not " + tolerance);
    }
    return new Comparison(tolerance);
  }

  /**
   * Reports every difference of structure, and of each variable the first five differing elements
   * and their number.
   *
   * @return whether the files are equal
   * @throws HyperslabException after the rest is compared, if some part cannot be read
   */
  public boolean compare(ArrayFile first, ArrayFile second, Listener listener) throws IOException {
    return new DiffWalk(first, second, new DiffElements(tolerance), listener).run();
  }
}
