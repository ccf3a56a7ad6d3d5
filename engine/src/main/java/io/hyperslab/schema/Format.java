package io.hyperslab.schema;

/** Names a file format. The format modules hold the constants, such as {@code Cdf.V5}. */
public interface Format {
  /** Returns the short name that commands and messages use, such as "cdf5" or "netcdf4". */
  String id();
}
