/** Ranks as processes, over Aeron IPC and UDP. */
@SuppressWarnings({"requires-automatic", "module"})
module io.hyperslab.aeron {
  requires transitive io.hyperslab.engine;
  requires static org.jspecify;
  requires chronicle.bytes;
  requires chronicle.core;
  requires com.google.gson;
  requires io.aeron.client;
  requires io.aeron.driver;
  requires jdk.compiler;
  requires org.agrona;

  exports io.hyperslab.aeron;

  provides io.hyperslab.internal.ranks.transport.TransportProvider with
      io.hyperslab.aeron.rank.AeronProvider;
}
