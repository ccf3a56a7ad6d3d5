package io.hyperslab.internal.arrays.span;

import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A virtual dataset as far as its sources reach now: its shape, and mappings that are all limited.
 * As in HDF5 by default, an unlimited axis ends with the last element that any source has, and a
 * series of sources ends before the first that is missing. Immutable.
 */
public final class VirtualLayout {
  /** The most sources that the series of one virtual dataset may have. */
  public static final int MOST_IN_SERIES = 1_000_000;

  private final List<Part> parts = new ArrayList<>();
  private final Shape shape;

  // The parts by their start on one axis, and for each how far it or an earlier one reaches there.
  private final int axis;
  private final int[] byStart;
  private final long[] reach;

  /**
   * A mapping with names in the place of patterns.
   *
   * @param source null for all of the source
   */
  public record Part(String file, String dataset, @Nullable ElementSet source, ElementSet target) {}

  /** Looks at sources. */
  @FunctionalInterface
  public interface Sources {
    /** Returns a source's shape, or null if it is missing. */
    @Nullable Shape shapeOf(String file, String dataset) throws IOException;
  }

  /**
   * Asks only for the sources of unlimited mappings.
   *
   * @throws IllegalArgumentException with a phrase that says how a source does not fit
   * @throws ArithmeticException if the dataset would be too large
   */
  public VirtualLayout(Variable variable, Shape stored, List<Mapping> mappings, Sources sources)
      throws IOException {
    long[] lengths = stored.lengths();
    boolean[] follows = new boolean[lengths.length];
    for (Mapping mapping : mappings) {
      int unlimited = mapping.target().unlimitedAxis();
      if (unlimited < 0) {
        add(mapping, 0, mapping.source(), mapping.target());
        continue;
      }
      follows[unlimited] = variable.dimensions().get(unlimited).isUnlimited();
      if (mapping.isSeries()) {
        addSeries(mapping, (RegularSet) mapping.target(), sources, mappings.size());
      } else if (mapping.source() instanceof RegularSet source) {
        addGrowing(mapping, source, (RegularSet) mapping.target(), sources);
      }
    }
    for (int each = 0; each < lengths.length; each++) {
      lengths[each] = follows[each] ? end(each, mappings) : lengths[each];
    }
    shape = Shape.of(lengths);
    axis =
        IntStream.range(0, lengths.length)
            .boxed()
            .max(Comparator.comparingLong(this::distinctStarts))
            .orElse(-1);
    byStart =
        IntStream.range(0, parts.size())
            .boxed()
            .sorted(Comparator.comparingLong(this::startOf))
            .mapToInt(Integer::intValue)
            .toArray();
    reach = new long[axis < 0 ? 0 : byStart.length];
    for (int i = 0; i < reach.length; i++) {
      reach[i] = Math.max(i == 0 ? 0 : reach[i - 1], parts.get(byStart[i]).target.end(axis));
    }
  }

  private void add(Mapping mapping, long block, @Nullable ElementSet source, ElementSet target) {
    if (target.count() > 0) {
      parts.add(new Part(mapping.fileName(block), mapping.datasetName(block), source, target));
    }
  }

  private void addSeries(Mapping mapping, RegularSet target, Sources sources, int mappingCount)
      throws IOException {
    Stripes blocks = target.unlimited();
    for (long block = 0;
        sources.shapeOf(mapping.fileName(block), mapping.datasetName(block)) != null;
        block++) {
      if (parts.size() - mappingCount >= MOST_IN_SERIES) {
        throw new IllegalArgumentException("has more than " + MOST_IN_SERIES + " numbered sources");
      }
      long start = blocks.index(Math.multiplyExact(block, blocks.block()));
      add(mapping, block, mapping.source(), target.limited(Stripes.run(start, blocks.block())));
    }
  }

  private void addGrowing(Mapping mapping, RegularSet source, RegularSet target, Sources sources)
      throws IOException {
    Shape found = sources.shapeOf(mapping.fileName(0), mapping.datasetName(0));
    if (found != null && found.rank() != source.rank()) {
      throw new IllegalArgumentException(
          "maps %s axes of '%s' in '%s', which has the shape %s"
              .formatted(source.rank(), mapping.datasetName(0), mapping.fileName(0), found));
    }
    long count =
        found == null ? 0 : source.unlimited().countBelow(found.length(source.unlimitedAxis()));
    add(
        mapping,
        0,
        source.limited(source.unlimited().limited(count)),
        target.limited(target.unlimited().limited(count)));
  }

  /** A mapping that is limited on an axis holds its place there, with or without a source. */
  private long end(int onAxis, List<Mapping> mappings) {
    long end = 0;
    for (Part part : parts) {
      end = Math.max(end, part.target.end(onAxis));
    }
    for (Mapping mapping : mappings) {
      if (mapping.target().unlimitedAxis() != onAxis) {
        end = Math.max(end, mapping.target().end(onAxis));
      }
    }
    return end;
  }

  private long distinctStarts(int onAxis) {
    return parts.stream().mapToLong(part -> part.target.start(onAxis)).distinct().count();
  }

  private long startOf(int part) {
    return axis < 0 ? 0 : parts.get(part).target.start(axis);
  }

  /** Returns the current shape. */
  public Shape shape() {
    return shape;
  }

  /** Returns the parts whose bounds a region meets, in their order. */
  public List<Part> meeting(Region region) {
    if (axis < 0) {
      return parts;
    }
    int low = 0;
    for (int high = reach.length; low < high; ) {
      int middle = (low + high) >>> 1;
      if (reach[middle] <= region.start(axis)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return Arrays.stream(byStart, low, byStart.length)
        .takeWhile(part -> startOf(part) < region.end(axis))
        .sorted()
        .mapToObj(parts::get)
        .filter(part -> Pairing.meets(part.target, region))
        .toList();
  }
}
