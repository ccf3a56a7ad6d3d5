package io.hyperslab.internal.copy;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Operator;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Schema;
import io.hyperslab.source.Location;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One copy: from the source's definitions to the target's, and then the values. */
public final class CopyJob {
  /** Makes the names of a file's anonymous axes. */
  public interface Namer {
    /** Returns names in which axes may be unlimited, or must be fixed. */
    CopyInput.AxisNames of(ArrayFile file, boolean keepsUnlimited);
  }

  private final Communicator ranks;
  private final Choices choices;
  private final CopyInput source;
  private final Path target;
  private final Axes axes;
  private final Losses losses = new Losses();

  /** An exact copy of netCDF-4 is made of the HDF5 objects that store it. */
  private final Format format;

  private CopyJob(Communicator ranks, Choices choices, CopyInput source, Path target) {
    this.ranks = ranks;
    this.choices = choices;
    this.source = source;
    this.target = target;
    axes = new Axes(source);
    format = source.isRaw() || choices.format == null ? source.stored.format() : choices.format;
  }

  /** Makes the copy. Collective. */
  public static void run(
      Communicator ranks, Choices choices, List<Location> inputs, Path target, Namer namer)
      throws IOException {
    var opened = new ArrayList<CopyInput>(1);
    try (Closeable _ = () -> closeAll(opened)) {
      Agreement.all(ranks, "copy", () -> opened.add(CopyInput.open(inputs, choices)));
      var job = new CopyJob(ranks, choices, opened.getFirst(), target);
      job.write(Agreement.compute(ranks, "copy", () -> job.define(namer)));
    }
  }

  private static void closeAll(List<CopyInput> sources) throws IOException {
    for (CopyInput source : sources) {
      source.close();
    }
  }

  private Schema define(Namer namer) throws IOException {
    choices.requireSuited(format);
    CopyInput.AxisNames names = namer.of(source.named, !Formats.isClassic(format));
    Schema schema =
        format.equals(source.stored.format()) && !source.isJoined
            ? source.stored.exactSchema(losses::add)
            : new Portable(source.named, format, names, losses).build();
    if (!source.isRaw() || !choices.changeNothing()) {
      axes.name(schema, names);
    }
    if (!choices.variables.isEmpty()) {
      schema = new Picking(schema, source, axes, choices.variables, losses).build();
    }
    axes.choose(choices, schema);
    schema = new Reshaping(schema, source, format, axes, choices, losses).build();
    schema = new Unlinking(schema, losses).build();
    // Without the format's module there is nobody to ask, and creating the file says so.
    FormatTrial trial =
        Formats.driverOf(format).map(own -> new FormatTrial(target, own, format)).orElse(null);
    if (trial != null
        && (choices.skipped != null || !losses.isEmpty() || trial.refusalOf(schema).isPresent())) {
      schema =
          new Unlinking(new Sifting(schema, source, axes, trial, losses).build(), losses).build();
    }
    if (choices.skipped == null && !losses.isEmpty()) {
      throw losses.refusal(target);
    }
    if (choices.skipped != null && ranks.rank() == 0) {
      losses.messages().forEach(choices.skipped);
    }
    return schema;
  }

  private void write(Schema schema) throws IOException {
    // netCDF-4 stores the fill mode, which matters to whoever appends to the copy.
    FileOptions options = choices.targetOptions.publishingOnCommit();
    options = Formats.isClassic(format) ? options.withoutFill() : options;
    try (ArrayFile out = ArrayFile.create(ranks, target, format, schema, options)) {
      new DataCopy(ranks, source.stored, out, schema, choices).run(axes);
      if (ranks.allReduce(Files.exists(target) ? 1L : 0L, Operator.MAX) == 0) {
        out.commit();
      } else {
        out.sync(); // Power loss must not cost both the old file and the new.
      }
    }
  }
}
