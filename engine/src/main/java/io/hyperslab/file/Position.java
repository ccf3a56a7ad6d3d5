package io.hyperslab.file;

/** Where in a rank's view a read or a write begins. Immutable. */
public final class Position {
  /** At this rank's own pointer, which moves on by the elements asked for. */
  public static final Position OWN = new Position(-1);

  /**
   * At the pointer that all ranks share, which moves on by the elements asked for. Independent
   * calls take their places in no set order; in a collective call the ranks follow each other in
   * rank order. It is meant for ranks whose views are equal.
   */
  public static final Position SHARED = new Position(-2);

  private final long element;

  private Position(long element) {
    this.element = element;
  }

  /** Returns the position after this many elements of the view. It moves no pointer. */
  public static Position at(long element) {
    return new Position(View.requireElement(element));
  }

  long element() {
    return element;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Position that && element == that.element;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(element);
  }

  @Override
  public String toString() {
    return equals(OWN) ? "own pointer" : equals(SHARED) ? "shared pointer" : "element " + element;
  }
}
