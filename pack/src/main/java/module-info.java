/** MPI-style datatypes and the kernels that copy between layouts. */
module io.hyperslab.pack {
  requires static transitive org.jspecify;
  requires static jdk.incubator.vector;

  exports io.hyperslab.pack;
}
