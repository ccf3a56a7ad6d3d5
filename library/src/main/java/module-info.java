/**
 * Reads and writes HDF5, netCDF-4 and classic netCDF. Start at {@code
 * io.hyperslab.array.ArrayFile}.
 */
module io.hyperslab {
  requires transitive io.hyperslab.cdf;
  requires transitive io.hyperslab.h5;
}
