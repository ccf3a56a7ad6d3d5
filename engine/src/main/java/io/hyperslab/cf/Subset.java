package io.hyperslab.cf;

import io.hyperslab.array.ArrayReader;
import io.hyperslab.internal.arrays.request.Regions;
import io.hyperslab.internal.cf.CfNames;
import io.hyperslab.internal.text.NearestNames;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A variable, cut by its coordinates. Immutable. It keeps every axis, also one that is cut to a
 * point. The ways to select are those of {@link Axis}, named by a dimension or by a variable along
 * one. Reads are independent calls, and give the values in row-major order.
 */
public final class Subset {
  private final ArrayReader file;
  private final Variable variable;

  /** By the paths of their dimensions. */
  private final Map<String, Cut> cuts;

  /** The selected indices of a dimension, and the coordinate that chose them, if one did. */
  private record Cut(Picks picks, @Nullable Axis axis) {}

  private interface Reader<A> {
    A read(Variable variable, Region region) throws IOException;
  }

  private Subset(ArrayReader file, Variable variable, Map<String, Cut> cuts) {
    this.file = file;
    this.variable = variable;
    this.cuts = cuts;
  }

  /** Starts with all of the variable of a name or path. */
  public static Subset of(ArrayReader file, String name) throws IOException {
    return new Subset(file, file.variable(name), Map.of());
  }

  /** Returns the variable. */
  public Variable variable() {
    return variable;
  }

  /** Cuts one dimension to a selection from the same file, in place of any earlier one. */
  public Subset where(Axis axis) {
    @SuppressWarnings("ReferenceEquality") // one open file, whose indices mean the same
    boolean sameFile = axis.file() == file;
    if (!sameFile || !has(axis.dimension())) {
      throw new IllegalArgumentException(
          "%s: %s does not lie along '%s' of %s"
              .formatted(
                  file.path(),
                  variable,
                  axis.variable().path(),
                  sameFile ? "that file" : "another open file, " + axis.file().path()));
    }
    return with(axis.dimension(), new Cut(axis.picks(), axis));
  }

  /**
   * Cuts a dimension by position, from {@code start} up to but without {@code stop}, within what is
   * selected so far. It needs no coordinate.
   */
  public Subset slice(String dimension, int start, int stop) throws IOException {
    Dimension own = dimension(dimension).orElseThrow(() -> missing("dimension", dimension));
    long length = shape().length(variable.dimensions().indexOf(own));
    if (start < 0 || stop <= start || stop > length) {
      throw new IllegalArgumentException(
          "%s: %s to %s is no slice of '%s', whose length is %s"
              .formatted(file.path(), start, stop, dimension, length));
    }
    Cut cut = cuts.get(own.path());
    Picks picks =
        cut == null
            ? Picks.range(start, stop)
            : cut.picks.at(IntStream.range(start, stop).toArray());
    return with(own, new Cut(picks, cut == null || cut.axis == null ? null : cut.axis.at(picks)));
  }

  private Subset with(Dimension dimension, Cut cut) {
    var more = new HashMap<>(cuts);
    more.put(dimension.path(), cut);
    return new Subset(file, variable, more);
  }

  private boolean has(Dimension dimension) {
    return !dimension.isAnonymous()
        && variable.dimensions().stream().anyMatch(own -> own.path().equals(dimension.path()));
  }

  /** Returns the coordinate of a name, as far as it is selected. */
  public Axis axis(String name) throws IOException {
    Dimension dimension = dimension(name).orElse(null);
    Variable coordinate =
        dimension == null
            ? CfNames.search(file::find, variable.parent(), name)
                .filter(other -> other.dimensions().stream().anyMatch(this::has))
                .orElseThrow(() -> missing("coordinate", name))
            : CfTies.coordinate(file, variable.parent(), dimension);
    Cut cut = cuts.get(coordinate.dimensions().getFirst().path());
    if (cut != null && cut.axis != null && cut.axis.variable().path().equals(coordinate.path())) {
      return cut.axis;
    }
    Axis whole = Axis.of(file, coordinate);
    return cut == null ? whole : whole.at(cut.picks.unshifted());
  }

  private Optional<Dimension> dimension(String name) {
    return variable.dimensions().stream()
        .filter(own -> has(own) && (own.name().equals(name) || own.path().equals(name)))
        .findFirst();
  }

  private IllegalArgumentException missing(String kind, String name) {
    List<String> names =
        variable.dimensions().stream().filter(this::has).map(Dimension::name).toList();
    return new IllegalArgumentException(
        "%s: variable '%s' has no %s '%s'%s"
            .formatted(file.path(), variable.path(), kind, name, NearestNames.hint(name, names)));
  }

  /** Cuts as {@link Axis#between(double, double)} does. */
  public Subset between(String coordinate, double from, double to) throws IOException {
    return where(axis(coordinate).between(from, to));
  }

  /** Cuts as {@link Axis#between(String, String)} does. */
  public Subset between(String coordinate, String from, String to) throws IOException {
    return where(axis(coordinate).between(from, to));
  }

  /** Cuts as {@link Axis#during} does. */
  public Subset during(String coordinate, String period) throws IOException {
    return where(axis(coordinate).during(period));
  }

  /** Cuts as {@link Axis#nearest(double)} does. */
  public Subset nearest(String coordinate, double value) throws IOException {
    return where(axis(coordinate).nearest(value));
  }

  /** Cuts as {@link Axis#nearest(String)} does. */
  public Subset nearest(String coordinate, String date) throws IOException {
    return where(axis(coordinate).nearest(date));
  }

  /** Returns the selected length of each axis. */
  public Shape shape() throws IOException {
    long[] lengths = file.shape(variable).lengths();
    for (int i = 0; i < lengths.length; i++) {
      Cut cut = cuts.get(variable.dimensions().get(i).path());
      lengths[i] = cut == null ? lengths[i] : cut.picks.count();
    }
    return Shape.of(lengths);
  }

  /** Reads physical values, as {@link ArrayReader#readDecoded(Variable, Region)} does. */
  public double[] readDecoded() throws IOException {
    return read(file::readDecoded, double[]::new);
  }

  /** Reads the stored numbers as doubles. */
  public double[] readDoubles() throws IOException {
    return read(file::readDoubles, double[]::new);
  }

  /** Reads the stored numbers as floats. */
  public float[] readFloats() throws IOException {
    return read(file::readFloats, float[]::new);
  }

  /** Reads the stored numbers as longs. */
  public long[] readLongs() throws IOException {
    return read(file::readLongs, long[]::new);
  }

  private <A> A read(Reader<A> reader, IntFunction<A> arrays) throws IOException {
    long[] lengths = shape().lengths();
    var runs = new ArrayList<List<Axis.Run>>();
    for (int i = 0; i < lengths.length; i++) {
      Cut cut = cuts.get(variable.dimensions().get(i).path());
      runs.add(cut == null ? List.of(new Axis.Run(0, lengths[i], 0)) : cut.picks.runs());
    }
    if (runs.stream().allMatch(each -> each.size() == 1)) {
      long[] start = runs.stream().mapToLong(each -> each.getFirst().start()).toArray();
      return reader.read(variable, Region.of(start, lengths));
    }
    int count = Regions.arrayLength(Shape.of(lengths).whole());
    A all = arrays.apply(count);
    if (count > 0) {
      new Patchwork(runs, lengths).gather(region -> reader.read(variable, region), all);
    }
    return all;
  }

  @Override
  public String toString() {
    return "part of " + variable;
  }
}
