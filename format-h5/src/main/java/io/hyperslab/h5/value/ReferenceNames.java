package io.hyperslab.h5.value;

import java.io.IOException;

/** Names the objects that references point to. */
@FunctionalInterface
public interface ReferenceNames {

  /** Returns a path of the object whose header is at an address, or "" if it has none. */
  String pathOf(long address) throws IOException;
}
