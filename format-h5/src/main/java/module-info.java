/** HDF5, with the netCDF-4 and H5Part conventions on top. */
module io.hyperslab.h5 {
  requires transitive io.hyperslab.engine;
  requires aircompressor.v3;
  requires com.ning.compress.lzf;
  requires org.lz4.java;

  exports io.hyperslab.h5;
  exports io.hyperslab.h5.codec;
  exports io.hyperslab.h5.part;

  uses io.hyperslab.h5.codec.Codec;

  provides io.hyperslab.internal.arrays.format.Driver with
      io.hyperslab.h5.driver.H5Driver;
}
