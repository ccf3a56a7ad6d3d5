/** Ranks, windows, parallel files, and array files of any format. */
module io.hyperslab.engine {
  requires transitive io.hyperslab.pack;
  requires static transitive org.jspecify;

  exports io.hyperslab;
  exports io.hyperslab.array;
  exports io.hyperslab.comm;
  exports io.hyperslab.file;
  exports io.hyperslab.hint;
  exports io.hyperslab.schema;
  exports io.hyperslab.tools;
  exports io.hyperslab.window;
  exports io.hyperslab.agree to
      io.hyperslab.aeron,
      io.hyperslab.cdf,
      io.hyperslab.h5;
  exports io.hyperslab.convert to
      io.hyperslab.cdf,
      io.hyperslab.h5;
  exports io.hyperslab.format to
      io.hyperslab.cdf,
      io.hyperslab.h5;
  exports io.hyperslab.storage to
      io.hyperslab.cdf,
      io.hyperslab.h5;
  exports io.hyperslab.transport to
      io.hyperslab.aeron;

  uses io.hyperslab.format.Driver;
  uses io.hyperslab.transport.TransportProvider;
}
