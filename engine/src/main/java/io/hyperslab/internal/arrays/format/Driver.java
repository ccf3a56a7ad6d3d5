package io.hyperslab.internal.arrays.format;

import io.hyperslab.schema.Format;
import io.hyperslab.schema.Schema;
import java.io.IOException;
import java.util.List;
import java.util.Set;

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
   * Turns an empty file into a valid one that holds the schema, committed. Collective; fails on
   * every rank or none. The ranks' schemas are known to be equal and to refer only to themselves.
   * The file has a temporary name until this returns.
   */
  Container create(OpenFile file, Format format, Schema schema) throws IOException;

  /**
   * Opens a file that was recognised. Collective; fails on every rank or none. A writable file
   * loses its uncommitted tail, or is refused, unchanged, if it cannot be changed safely.
   */
  Container open(OpenFile file) throws IOException;
}
