package io.hyperslab.tests.support;

import io.hyperslab.cdf.Cdf;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.schema.Format;
import java.util.List;

/** The formats that format-neutral tests run on. */
public final class Formats {
  private Formats() {}

  /** Returns those that hold every netCDF schema of numbers. */
  public static List<Format> all() {
    return List.of(Cdf.V5, NetCdf4.FORMAT);
  }
}
