package io.hyperslab.bench.history;

import io.hyperslab.HyperslabException;
import io.hyperslab.bench.Bench;
import io.hyperslab.bench.Report;
import io.hyperslab.bench.Settings;
import io.hyperslab.bench.Workload;
import io.hyperslab.comm.Communicator;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Ranks write the variables of a template, each rank its cells of a decomposition map.
 *
 * @param inputs the files of the maps and of the template, or none for a made-up case
 * @param file the file to write, which is deleted first
 * @param records how many records to write
 * @param netCdf4 whether to write netCDF-4 and not CDF-5
 * @param deflateLevel 0 for no compression
 * @param regions whether to pass lists of regions and not decompositions
 * @param read whether to read the file back and verify it
 */
public record HistoryWorkload(
    List<String> inputs,
    String file,
    int records,
    boolean netCdf4,
    int deflateLevel,
    boolean regions,
    boolean read)
    implements Workload {
  /** Runs one rank. */
  public static void main(String[] args) throws IOException {
    Bench.rank(
        args,
        in ->
            new HistoryWorkload(
                in.list(in::text),
                in.text(),
                in.number(),
                in.flag(),
                in.number(),
                in.flag(),
                in.flag()));
  }

  @Override
  public void run(Communicator world, Settings settings, Report report) throws IOException {
    ModelCase model = inputs.isEmpty() ? MadeUpCase.of(world) : load(world);
    report.fact("case", inputs.isEmpty() ? "made up" : String.join(", ", inputs));
    try (Arena arena = Arena.ofConfined()) {
      var run = new HistoryRun(this, world, settings, model, arena);
      run.describe(report);
      for (int i = 0; i < settings.repetitions(); i++) {
        run.write(report);
        if (read) {
          run.readBack(report);
        }
      }
    }
  }

  private ModelCase load(Communicator world) throws IOException {
    Path maps = Path.of(inputs.getFirst());
    Path template = Path.of(inputs.getLast());
    ModelCase model = ModelCase.read(world, maps, template);
    Path output = Path.of(file);
    if (Files.exists(output)
        && (Files.isSameFile(output, maps) || Files.isSameFile(output, template))) {
      throw new HyperslabException(file + " is an input, and writing it would destroy it");
    }
    return model;
  }
}
