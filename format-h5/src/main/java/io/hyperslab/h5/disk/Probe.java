package io.hyperslab.h5.disk;

import java.io.IOException;

/** Steers a search through sorted keys. */
@FunctionalInterface
public interface Probe {
  /** Returns a negative number if what is sought comes before {@code key}, positive if after. */
  int compareTo(Cursor key) throws IOException;
}
