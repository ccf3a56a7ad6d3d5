package io.hyperslab.bench.scaling;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Schema;
import java.io.IOException;

/** One rank's part in a job of some size. Every call but {@link #verify} is collective. */
interface Trial {
  default Format format() {
    return Cdf.V5;
  }

  /** Returns the file's definitions; building them is part of the timed write. */
  Schema schema();

  void write(ArrayFile file) throws IOException;

  /** Spoils the memory that {@link #read} fills. */
  void poison();

  void read(ArrayFile file) throws IOException;

  /** Returns whether the last read brought what was written. */
  boolean verify();
}
