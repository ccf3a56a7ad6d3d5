package io.hyperslab.cli;

import io.hyperslab.HyperslabException;
import io.hyperslab.JobFailedException;
import io.hyperslab.array.FileOptions;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.comm.Ranks;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.internal.ranks.vote.Causes;
import io.hyperslab.schema.Format;
import io.hyperslab.tools.Copier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Copies a file into another format, with ranks as threads. */
@Command(name = "copy", description = "Copy a netCDF or HDF5 file into any format, in parallel.")
final class CopyCommand implements Callable<Integer> {
  private static final int MOST_RANKS_BY_DEFAULT = 4;

  enum Target {
    CDF1(Cdf.V1),
    CDF2(Cdf.V2),
    CDF5(Cdf.V5),
    NETCDF4(NetCdf4.FORMAT),
    HDF5(Hdf5.FORMAT);

    @SuppressWarnings("ImmutableEnumChecker") // Formats are constants.
    private final Format format;

    Target(Format format) {
      this.format = format;
    }
  }

  @Spec CommandSpec spec = CommandSpec.create();

  @Option(
      names = "-np",
      paramLabel = "N",
      converter = Positive.class,
      description = "The number of ranks, which are threads; default one a core, up to 4.")
  int ranks = Math.min(MOST_RANKS_BY_DEFAULT, Runtime.getRuntime().availableProcessors());

  @Option(
      names = "--to",
      required = true,
      paramLabel = "FORMAT",
      description = "cdf1, cdf2, cdf5, netcdf4 or hdf5.")
  Target to = Target.CDF5;

  @Option(
      names = "--deflate",
      paramLabel = "LEVEL",
      description = "Compress at a level from 1 to 9, or with 0 not at all; default as in IN.")
  @Nullable Integer deflateLevel;

  @Option(
      names = {"-f", "--force"},
      description = "Replace OUT if it exists.")
  boolean force;

  @Parameters(index = "0", paramLabel = "IN", description = "The file to copy.")
  Path source = Path.of("");

  @Parameters(index = "1", paramLabel = "OUT", description = "The copy.")
  Path target = Path.of("");

  @Override
  public Integer call() throws IOException {
    Copier copier = copier();
    if (!force && Files.isRegularFile(target)) {
      throw new HyperslabException(target + " exists; use --force to replace it");
    }
    try (var watch = new CopyWatch()) {
      Copier watched = copier.withProgress(watch);
      Ranks.threads(ranks)
          .run(world -> (world.rank() == 0 ? watched : copier).copy(world, source, target));
    } catch (JobFailedException e) {
      // Which of the threads met the fault first is of no use to the user.
      throw e.getCause() instanceof IOException cause ? cause : e;
    }
    return 0;
  }

  private Copier copier() {
    Copier copier = Copier.to(to.format);
    try {
      copier = deflateLevel == null ? copier : copier.withDeflate(deflateLevel);
    } catch (IllegalArgumentException misuse) {
      throw new ParameterException(spec.commandLine(), Causes.describe(misuse), misuse);
    }
    return force ? copier.withOptions(FileOptions.defaults().replacing()) : copier;
  }
}
