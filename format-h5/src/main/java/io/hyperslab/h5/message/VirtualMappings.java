package io.hyperslab.h5.message;

import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.internal.arrays.span.ElementSet;
import io.hyperslab.internal.arrays.span.Mapping;
import io.hyperslab.internal.arrays.span.RegularSet;
import io.hyperslab.pack.Shape;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads the object of the global heap that holds a virtual dataset's mappings. From HDF5 2 on, a
 * name that an earlier entry has can be that entry's number, and the file's own can be left out.
 *
 * <pre>
 * block = version count entry* checksum
 * entry = flags? file dataset sourceSelection virtualSelection       flags from version 1 on
 * </pre>
 */
public final class VirtualMappings {
  private static final int SHARED_FILE = 1;
  private static final int SHARED_DATASET = 2;
  private static final int SAME_FILE = 4;

  private VirtualMappings() {}

  /** Returns the mappings that select anything, of a dataset that was stored with a shape. */
  public static List<Mapping> read(Cursor block, Shape shape) throws IOException {
    Cursor in = block.slice(block.remaining(), "a virtual dataset's mapping");
    in = in.checked(in.remaining());
    int version = in.version(0, 1);
    var files = new ArrayList<String>();
    var datasets = new ArrayList<String>();
    var mappings = new ArrayList<Mapping>();
    try {
      for (long count = in.length(); count > 0; count--) {
        int flags = version == 0 ? 0 : in.u8();
        in.require(flags < 2 * SAME_FILE, "has an entry with unknown flags");
        files.add((flags & SAME_FILE) != 0 ? "." : name(in, (flags & SHARED_FILE) != 0, files));
        datasets.add(name(in, (flags & SHARED_DATASET) != 0, datasets));
        ElementSet source = SelectionParser.read(in);
        ElementSet target = SelectionParser.read(in);
        var mapping =
            new Mapping(
                files.getLast(),
                datasets.getLast(),
                source,
                target == null ? RegularSet.of(shape) : target);
        if (mapping.target().unlimitedAxis() >= 0 || mapping.target().count() > 0) {
          check(mapping, shape, in);
          mappings.add(mapping);
        }
      }
    } catch (ArithmeticException _) {
      throw in.corrupt("selects 2^63 elements or more");
    }
    return mappings;
  }

  private static String name(Cursor in, boolean isShared, List<String> earlier) throws IOException {
    if (!isShared) {
      return in.terminatedText(1);
    }
    long entry = in.length();
    in.require(entry < earlier.size(), "takes a name from an entry that does not come earlier");
    return earlier.get((int) entry);
  }

  private static void check(Mapping mapping, Shape shape, Cursor in) throws IOException {
    ElementSet source = mapping.source();
    ElementSet target = mapping.target();
    in.require(target.rank() == shape.rank(), "differs in rank from its dataspace");
    in.require(
        mapping.isSeries() == mapping.isNumbered(),
        "must number its sources exactly if they are limited and it is not");
    if (source != null) {
      in.require(
          source.unlimitedAxis() < 0 || target.unlimitedAxis() >= 0,
          "maps an unlimited selection to a limited one");
      long block = mapping.isSeries() ? ((RegularSet) target).unlimited().block() : 1;
      in.require(count(source, 1) == count(target, block), "maps selections of different sizes");
    }
  }

  /** Counts a selection's elements, with so many indices on an axis that is unlimited. */
  private static long count(ElementSet subset, long indices) {
    return subset instanceof RegularSet grid && grid.unlimitedAxis() >= 0
        ? grid.limited(grid.unlimited().limited(indices)).count()
        : subset.count();
  }
}
