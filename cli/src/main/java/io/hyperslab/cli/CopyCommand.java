package io.hyperslab.cli;

import io.hyperslab.HyperslabException;
import io.hyperslab.JobFailedException;
import io.hyperslab.array.FileOptions;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Ranks;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.internal.ranks.vote.Causes;
import io.hyperslab.schema.Format;
import io.hyperslab.source.Location;
import io.hyperslab.tools.Copier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Copies a file, a part of it or many as one, with ranks as threads. */
@Command(
    name = "copy",
    sortOptions = false,
    description = "Copy, convert, cut, join, rechunk or compress netCDF and HDF5 files.")
final class CopyCommand implements Callable<Integer> {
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
      description = "The number of ranks, which are threads; default 1, which uses every core.")
  int ranks = 1;

  @Option(
      names = "--to",
      paramLabel = "FORMAT",
      description = "cdf1, cdf2, cdf5, netcdf4 or hdf5; default that of IN.")
  @Nullable Target to;

  @Mixin CopyOptions options = new CopyOptions();

  @Option(
      names = "--skip-unsupported",
      description = "List what the copy cannot hold, and go on without it.")
  boolean skips;

  @Option(names = "--along", paramLabel = "DIM", description = "Join the inputs along DIM.")
  @Nullable String along;

  @Option(
      names = {"-f", "--force"},
      description = "Replace OUT if it exists.")
  boolean force;

  @Mixin Inputs inputs = new Inputs();

  @Parameters(
      arity = "2..*",
      paramLabel = "IN... OUT",
      hideParamSyntax = true,
      description = "Paths or addresses to read, and the path or s3:// address of the copy.")
  List<String> files = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    Copier copier = copier();
    Location target = inputs.location(files.getLast());
    Path path = target.path().orElse(null);
    if (path == null && !"s3".equalsIgnoreCase(target.uri().getScheme())) {
      throw new ParameterException(
          spec.commandLine(), "cannot write to " + target + ": OUT is a path or an s3:// address");
    }
    if (!force && (path == null ? target.exists(inputs.remote()) : Files.isRegularFile(path))) {
      throw new HyperslabException(target + " exists; use --force to replace it");
    }
    if (path != null) {
      copy(force ? copier.withOptions(FileOptions.defaults().replacing()) : copier, path);
      return 0;
    }
    Path folder = Files.createTempDirectory("hyperslab-upload");
    Path finished = folder.resolve("copy");
    // They go in the reverse order, and also on Ctrl-C.
    folder.toFile().deleteOnExit();
    finished.toFile().deleteOnExit();
    copy(copier, finished);
    target.upload(finished, force, inputs.remote());
    return 0;
  }

  private void copy(Copier copier, Path target) throws IOException {
    List<Location> sources =
        files.subList(0, files.size() - 1).stream().map(inputs::location).toList();
    try (var watch = new CopyWatch()) {
      Copier watched = copier.withProgress(watch);
      if (ranks == 1) {
        watched.copy(Communicator.self(), sources, target);
      } else {
        Ranks.threads(ranks)
            .run(world -> (world.rank() == 0 ? watched : copier).copy(world, sources, target));
      }
    } catch (JobFailedException e) {
      // Which of the threads met the fault first is of no use to the user.
      if (e.getCause() instanceof IllegalArgumentException cause) {
        throw cause;
      }
      throw e.getCause() instanceof IOException cause ? cause : e;
    }
    for (String remark : CopyRemarks.on(target, options.keptBits, along)) {
      System.err.println("hyperslab: " + remark);
    }
  }

  private Copier copier() {
    try {
      if (files.size() > 2 && along == null) {
        throw new IllegalArgumentException("several inputs need --along DIM, to join them");
      }
      Copier copier = options.apply(to == null ? Copier.sameFormat() : Copier.to(to.format));
      copier = along == null ? copier : copier.joiningAlong(along);
      if (skips) {
        copier =
            copier.skippingUnsupported(loss -> System.err.println("hyperslab: skipped: " + loss));
      }
      return copier.withSourceOptions(inputs.options());
    } catch (IllegalArgumentException misuse) {
      throw new ParameterException(spec.commandLine(), Causes.describe(misuse), misuse);
    }
  }
}
