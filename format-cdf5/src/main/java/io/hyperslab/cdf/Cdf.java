package io.hyperslab.cdf;

import io.hyperslab.schema.Format;

/** The classic netCDF formats: one group, at most one unlimited dimension, no compression. */
public enum Cdf implements Format {
  /** CDF-1, "classic": six types, and every variable starts in the first 2 GiB. */
  V1("cdf1"),
  /** CDF-2, "64-bit offset": six types, and up to 4 GiB in a variable or in one of its records. */
  V2("cdf2"),
  /** CDF-5, "64-bit data": eleven types, and 64-bit sizes throughout. */
  V5("cdf5");

  /** The hint that aligns the start of the data, in bytes; 512 by default. */
  public static final String DATA_ALIGNMENT = "nc_var_align_size";

  /** The hint that aligns the start of the first record, in bytes; 4 by default. */
  public static final String RECORD_ALIGNMENT = "nc_record_align_size";

  /**
   * The hint for the bytes left free after the header, so that it can change without moving the
   * data. The default is the header's own size plus 2 KiB.
   */
  public static final String HEADER_ROOM = "nc_header_room";

  private final String id;

  Cdf(String id) {
    this.id = id;
  }

  @Override
  public String id() {
    return id;
  }
}
