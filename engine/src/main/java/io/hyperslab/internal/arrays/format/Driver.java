package io.hyperslab.internal.arrays.format;

import io.hyperslab.schema.Format;
import io.hyperslab.schema.Schema;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * A family of formats, found with {@link java.util.ServiceLoader}. Every driver is loaded whenever
 * any file is opened, so constructing one must load little.
 */
public interface Driver {
  /** Returns the formats that this driver writes. */
  List<Format> formats();

  /** Returns the hints that this driver reads, which storage therefore never sees. */
  Set<String> hintKeys();

  /** Tells from the signature whether the file is this driver's. Local, and called on rank 0. */
  boolean recognises(OpenFile file) throws IOException;

  /**
   * Plans to turn an empty file into a valid one that holds the schema, committed, as an {@link
   * Editor} plans. The schema refers only to itself. The file has a temporary name until the stages
   * have run.
   */
  Container create(OpenFile file, Format format, Schema schema, Stages stages) throws IOException;

  /**
   * Plans to open a file that was recognised, which must not fail, and returns what the stages will
   * have found. A writable file loses its uncommitted tail, or is refused, unchanged, if it cannot
   * be changed safely.
   */
  Supplier<Container> open(OpenFile file, Stages stages);
}
