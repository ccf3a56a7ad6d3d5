package io.hyperslab.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.tests.support.Cli;
import io.hyperslab.tests.support.Shared;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** E3SM's history file, written in a small heap, equals the one that ParallelIO writes. */
@Tag("reference")
class HistoryPeerTest {
  /** netCDF-C reads both. Variables that no map fits are unwritten, and so have no values. */
  private static final String COMPARISON =
      """
      import sys, netCDF4, numpy
      ours, theirs = (netCDF4.Dataset(name) for name in sys.argv[1:])
      def attributes(owner):
          return {name: repr(owner.getncattr(name)) for name in owner.ncattrs()}
      def dimensions(file):
          return [(d.name, d.size, d.isunlimited()) for d in file.dimensions.values()]
      assert dimensions(ours) == dimensions(theirs)
      assert attributes(ours) == attributes(theirs)
      assert list(ours.variables) == list(theirs.variables)
      ours.set_auto_maskandscale(False), theirs.set_auto_maskandscale(False)
      compared = 0
      for name, their in theirs.variables.items():
          our = ours[name]
          assert (our.dtype, our.dimensions) == (their.dtype, their.dimensions), name
          assert attributes(our) == attributes(their), name
          if 'ncol' in their.dimensions:
              assert numpy.array_equal(our[:], their[:]), name
              compared += their.size * their.dtype.itemsize
      print(ours.data_model, compared)
      """;

  @TempDir static Path peers;
  @TempDir Path folder;

  private static List<Path> inputs() {
    return List.of(
        Shared.path("corpus/e3sm/map_f_case_16p.nc"), Shared.path("corpus/e3sm/f_case_h0.nc"));
  }

  @BeforeAll
  static void runThePeer() throws IOException {
    Tools.peer("openmpi", 2, "history-pio", inputs(), peers.resolve("pio.nc"), 2, 1);
  }

  @ParameterizedTest
  @CsvSource({
    "-np 2, NETCDF3_64BIT_DATA",
    "-np 3 --regions, NETCDF3_64BIT_DATA",
    "-np 2 --storage aggregated, NETCDF3_64BIT_DATA",
    "-np 2 --format netcdf4, NETCDF4",
    "-np 3 --format netcdf4 --deflate 1, NETCDF4",
  })
  void everyValueEqualsThePeers(String options, String model) throws IOException {
    Path ours = folder.resolve("ours.nc");
    Cli.run("bench", "history", "-r", "-Xmx128m", List.of(options.split(" ")), inputs(), ours).ok();
    assertThat(Tools.python(COMPARISON, ours, peers.resolve("pio.nc")))
        .isEqualTo(model + " 33670080\n");
  }
}
