package io.hyperslab.bench.history;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.Batch;
import io.hyperslab.array.Decomposition;
import io.hyperslab.array.FileOptions;
import io.hyperslab.bench.Report;
import io.hyperslab.bench.Settings;
import io.hyperslab.bench.Timing;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Operator;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One rank's timed passes over the history file, with one batch for each record. */
final class HistoryRun {
  private final HistoryWorkload options;
  private final Communicator world;
  private final Settings settings;
  private final ModelCase model;
  private final Path path;
  private final Format format;
  private final List<HistoryField> fields = new ArrayList<>();
  private final Map<CellMap, List<Region>> boxes = new HashMap<>();
  private final Map<CellMap, Decomposition> decompositions = new HashMap<>();
  private final long totalBytes;

  HistoryRun(
      HistoryWorkload options, Communicator world, Settings settings, ModelCase model, Arena arena)
      throws IOException {
    this.options = options;
    this.world = world;
    this.settings = settings;
    this.model = model;
    path = Path.of(options.file());
    format = options.netCdf4() ? NetCdf4.FORMAT : Cdf.V5;
    List<Variable> variables = model.template().variables();
    long ownBytes = 0;
    for (int number = 0; number < variables.size(); number++) {
      CellMap map = model.mapOf(variables.get(number)).orElse(null);
      if (map != null) {
        fields.add(new HistoryField(variables.get(number), number, map, options, arena));
        ownBytes += fields.getLast().sizeBytes();
        if (options.regions()) {
          boxes.computeIfAbsent(map, CellMap::boxes);
        } else {
          decompositions.computeIfAbsent(map, _ -> Decomposition.of(map.shape(), map.cells()));
        }
      }
    }
    totalBytes = world.allReduce(ownBytes, Operator.SUM);
  }

  void describe(Report report) {
    report.fact(
        "mode",
        (options.regions() ? "lists of regions, " : "decompositions, ") + settings.destination());
    report.fact("file", path);
    report.fact("format", format.id());
    report.fact("variables", model.template().variables().size());
    report.fact("variables written", fields.size());
    report.fact("records", options.records());
    report.fact("bytes of values", totalBytes);
  }

  void write(Report report) throws IOException {
    if (world.rank() == 0 && Files.isRegularFile(path)) {
      Files.delete(path);
    }
    var closed = new ArrayList<ArrayFile>();
    double seconds = Timing.seconds(world, () -> closed.add(writeFile()));
    report.add("history.write", totalBytes / Timing.MIB / seconds, "MiB/s");
    ArrayFile file = closed.getFirst();
    report.fact("storage", file.hints().get("storage").orElse("not set"));
    report.fact("peak off-heap bytes", world.allReduce(file.peakOffHeapBytes(), Operator.MAX));
    report.fact("seconds, last write", seconds);
  }

  private ArrayFile writeFile() throws IOException {
    FileOptions create = FileOptions.defaults().withHints(settings.hints()).withoutFill();
    Schema schema = model.define(options.deflateLevel());
    try (ArrayFile file = ArrayFile.create(world, path, format, schema, create)) {
      transfer(file, true);
      if (settings.sync()) {
        file.sync();
      }
      return file;
    }
  }

  void readBack(Report report) throws IOException {
    fields.forEach(HistoryField::poison);
    double seconds = Timing.seconds(world, this::readFile);
    report.add("history.read", totalBytes / Timing.MIB / seconds, "MiB/s");
    for (HistoryField field : fields) {
      field.verify();
    }
  }

  private void readFile() throws IOException {
    FileOptions open = FileOptions.defaults().withHints(settings.hints());
    try (ArrayFile file = ArrayFile.open(world, path, open)) {
      transfer(file, false);
    }
  }

  private void transfer(ArrayFile file, boolean writing) throws IOException {
    Batch batch = file.batch();
    for (int record = 0; record < options.records(); record++) {
      Map<CellMap, List<Region>> inRecord = new HashMap<>();
      for (HistoryField field : fields) {
        if (record > 0 && !field.hasRecords) {
          continue;
        }
        Variable variable = file.variable(field.path);
        Slab memory = field.memory(record, writing);
        Decomposition cells = decompositions.get(field.map);
        if (cells == null) {
          List<Region> list = regions(field, record, inRecord);
          var _ =
              writing ? batch.write(variable, list, memory) : batch.read(variable, list, memory);
        } else if (!field.hasRecords) {
          var _ =
              writing ? batch.write(variable, cells, memory) : batch.read(variable, cells, memory);
        } else if (writing) {
          batch.write(variable, record, cells, memory);
        } else {
          batch.read(variable, record, cells, memory);
        }
      }
      batch.completeAll();
    }
  }

  /** As in the peer, moving the boxes to each record is part of the timing. */
  private List<Region> regions(
      HistoryField field, int record, Map<CellMap, List<Region>> inRecord) {
    List<Region> plain = boxes.getOrDefault(field.map, List.of());
    if (!field.hasRecords) {
      return plain;
    }
    List<Region> moved = inRecord.get(field.map);
    if (moved == null) {
      moved = plain.stream().map(box -> inRecord(box, record)).toList();
      inRecord.put(field.map, moved);
    }
    return moved;
  }

  private static Region inRecord(Region box, int record) {
    long[] starts = new long[box.rank() + 1];
    long[] counts = new long[box.rank() + 1];
    starts[0] = record;
    counts[0] = 1;
    for (int axis = 0; axis < box.rank(); axis++) {
      starts[axis + 1] = box.start(axis);
      counts[axis + 1] = box.count(axis);
    }
    return Region.of(starts, counts);
  }
}
