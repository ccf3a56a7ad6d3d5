package io.hyperslab.h5;

import io.hyperslab.schema.Format;

/**
 * Plain HDF5, for h5py and the HDF5 library. Unlike netCDF-4, it allows axes with no name and
 * attributes of any rank.
 */
public enum Hdf5 implements Format {
  /** The format to pass to {@code ArrayFile.create}. */
  FORMAT;

  @Override
  public String id() {
    return "hdf5";
  }

  @Override
  public String toString() {
    return id();
  }
}
