/** The classic netCDF formats: CDF-1, CDF-2 and CDF-5. */
module io.hyperslab.cdf {
  requires transitive io.hyperslab.engine;
  requires static org.jspecify;

  exports io.hyperslab.cdf;

  provides io.hyperslab.internal.arrays.format.Driver with
      io.hyperslab.cdf.classic.ClassicDriver;
}
