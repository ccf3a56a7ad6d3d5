/** Ranks, windows, parallel files, and array files of any format. */
module io.hyperslab.engine {
  requires transitive io.hyperslab.pack;
  requires java.net.http;
  requires jdk.unsupported;
  requires static transitive org.jspecify;

  exports io.hyperslab;
  exports io.hyperslab.array;
  exports io.hyperslab.cf;
  exports io.hyperslab.comm;
  exports io.hyperslab.file;
  exports io.hyperslab.hint;
  exports io.hyperslab.schema;
  exports io.hyperslab.time;
  exports io.hyperslab.source;
  exports io.hyperslab.tools;
  exports io.hyperslab.window;
  exports io.hyperslab.internal.ranks.vote to
      io.hyperslab.aeron,
      io.hyperslab.cdf,
      io.hyperslab.h5;
  exports io.hyperslab.internal.arrays.chunk to
      io.hyperslab.h5;
  exports io.hyperslab.internal.arrays.request to
      io.hyperslab.h5;
  exports io.hyperslab.internal.arrays.span to
      io.hyperslab.h5;
  exports io.hyperslab.internal.arrays.convert to
      io.hyperslab.cdf,
      io.hyperslab.h5;
  exports io.hyperslab.internal.arrays.format to
      io.hyperslab.cdf,
      io.hyperslab.h5;
  exports io.hyperslab.internal.process to
      io.hyperslab.aeron;
  exports io.hyperslab.internal.source to
      io.hyperslab.s3;
  exports io.hyperslab.internal.text to
      io.hyperslab.cdf,
      io.hyperslab.h5;
  exports io.hyperslab.internal.storage to
      io.hyperslab.cdf,
      io.hyperslab.h5,
      io.hyperslab.s3;
  exports io.hyperslab.internal.ranks.transport to
      io.hyperslab.aeron;

  uses io.hyperslab.internal.arrays.format.Driver;
  uses io.hyperslab.internal.ranks.transport.TransportProvider;
  uses io.hyperslab.source.SourceProvider;

  provides io.hyperslab.source.SourceProvider with
      io.hyperslab.internal.source.HttpProvider,
      io.hyperslab.internal.source.HttpProvider.Secure,
      io.hyperslab.internal.source.JarProvider;
}
