package io.hyperslab.cli;

import io.hyperslab.bench.Workload;
import io.hyperslab.bench.h5read.H5ReadWorkload;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The options of the HDF5 reading benchmark. */
@Command(name = "h5read", description = "Read HDF5 files that h5py wrote, on one rank.")
final class H5ReadBench extends WorkloadCommand {
  @Parameters(
      paramLabel = "DIR",
      description = "A folder filled by 'bench/peers/peer h5py 1 h5read make DIR'.")
  String folder = "";

  @Override
  Workload workload() {
    return new H5ReadWorkload(folder);
  }
}
