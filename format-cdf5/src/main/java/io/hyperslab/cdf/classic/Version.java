package io.hyperslab.cdf.classic;

import io.hyperslab.cdf.Cdf;
import io.hyperslab.schema.Format;

/** What differs between the three formats: field widths, types and limits. */
enum Version {
  CDF1(Cdf.V1, 1, Integer.MAX_VALUE - 3),
  CDF2(Cdf.V2, 2, (1L << 32) - 4),
  CDF5(Cdf.V5, 5, Long.MAX_VALUE - 3);

  final Cdf format;

  /** The fourth byte of the file. */
  final int number;

  /** The longest dimension, and the most bytes in a variable or record that another follows. */
  final long maxSize;

  Version(Cdf format, int number, long maxSize) {
    this.format = format;
    this.number = number;
    this.maxSize = maxSize;
  }

  static Version of(Format format) {
    for (Version version : values()) {
      if (version.format.equals(format)) {
        return version;
      }
    }
    throw new IllegalArgumentException(format.id() + " is not a classic netCDF format");
  }

  /** Returns the width of a count, a length or a dimension's id. */
  int countBytes() {
    return this == CDF5 ? 8 : 4;
  }

  int offsetBytes() {
    return this == CDF1 ? 4 : 8;
  }

  long maxOffsetBytes() {
    return this == CDF1 ? Integer.MAX_VALUE : Long.MAX_VALUE;
  }

  long maxRecords() {
    return this == CDF5 ? Long.MAX_VALUE : Integer.MAX_VALUE;
  }

  boolean holds(NcType type) {
    return this == CDF5 || type.tag <= NcType.DOUBLE.tag;
  }

  @Override
  public String toString() {
    return "CDF-" + number;
  }
}
