package io.hyperslab.internal.arrays.format;

import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Variable;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;

/**
 * The accesses of one call, kept as the requests that they came in. One request may hold a great
 * many regions, so a format that reads {@link #bundlesOf} is spared an object for each. For one
 * thread at a time.
 */
public final class Accesses extends AbstractList<Access> {
  /**
   * Regions of one variable, each as in an {@link Access} except that some may be empty.
   *
   * @param variable as the catalog returned it
   * @param regions at least one is not empty
   * @param hull a region that ends, on each axis, where the furthest of them does
   * @param memory the regions' elements, end to end
   */
  public record Bundle(Variable variable, List<Region> regions, Region hull, Slab memory) {
    /** Adds an access for each region that is not empty. */
    public void splitInto(List<Access> accesses) {
      if (regions.size() == 1) {
        accesses.add(new Access(variable, regions.getFirst(), memory));
        return;
      }
      long elementBytes = variable.type().datatype().orElseThrow().sizeBytes();
      long offsetBytes = 0;
      for (Region region : regions) {
        long sizeBytes = region.elementCount() * elementBytes;
        if (sizeBytes > 0) {
          accesses.add(new Access(variable, region, memory.slice(offsetBytes, sizeBytes)));
        }
        offsetBytes += sizeBytes;
      }
    }
  }

  private final List<Bundle> bundles = new ArrayList<>();
  private final List<Access> split = new ArrayList<>();
  private int splitBundles;

  /** Starts with none. */
  public Accesses() {}

  /** Returns any accesses as bundles, in order. */
  public static List<Bundle> bundlesOf(List<Access> accesses) {
    if (accesses instanceof Accesses bundled) {
      return bundled.bundles;
    }
    var bundles = new ArrayList<Bundle>(accesses.size());
    for (Access each : accesses) {
      bundles.add(
          new Bundle(each.variable(), List.of(each.region()), each.region(), each.memory()));
    }
    return bundles;
  }

  /** Appends a request's accesses. */
  public void include(Bundle bundle) {
    bundles.add(bundle);
  }

  @Override
  public boolean isEmpty() {
    return bundles.isEmpty();
  }

  @Override
  public int size() {
    return split().size();
  }

  @Override
  public Access get(int index) {
    return split().get(index);
  }

  private List<Access> split() {
    while (splitBundles < bundles.size()) {
      bundles.get(splitBundles++).splitInto(split);
    }
    return split;
  }
}
