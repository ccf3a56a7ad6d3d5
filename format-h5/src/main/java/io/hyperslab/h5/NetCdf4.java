package io.hyperslab.h5;

import io.hyperslab.schema.Format;

/** netCDF-4: an HDF5 file that follows netCDF's conventions for dimensions and attributes. */
public enum NetCdf4 implements Format {
  /** The format to pass to {@code ArrayFile.create}. */
  FORMAT;

  @Override
  public String id() {
    return "netcdf4";
  }

  @Override
  public String toString() {
    return id();
  }
}
