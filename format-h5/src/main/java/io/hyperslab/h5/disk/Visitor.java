package io.hyperslab.h5.disk;

import java.io.IOException;

/** Receives the items of a walk, and can end it early. */
@FunctionalInterface
public interface Visitor<T> {
  /** Takes one item, and tells whether to go on. */
  boolean visit(T item) throws IOException;
}
