package io.hyperslab.cdf.classic;

import io.hyperslab.format.Access;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Region;
import io.hyperslab.storage.Transfer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Answers which bytes of the file hold each region of one call. */
final class Transfers {
  private static final int SHORT_RUN = 64;

  private final Header header;
  private final Sections sections;
  private final List<Transfer> list;
  private long records;
  private long endBytes;
  private String furthestPath = "";

  // Many small regions in one call tend to share a variable and a few layouts.
  private final Map<NcType, @Nullable Datatype[]> shortRuns = new EnumMap<>(NcType.class);

  Transfers(Header header, Sections sections, List<Access> accesses) {
    this.header = header;
    this.sections = sections;
    list = new ArrayList<>(accesses.size());
    Target target = null;
    for (Access access : accesses) {
      if (target == null || !target.path.equals(access.variable().path())) {
        target = new Target(access.variable().path());
      }
      target.add(access);
    }
  }

  List<Transfer> list() {
    return list;
  }

  /** Returns the records that the regions need. If the file cannot have so many, use no more. */
  long records() {
    return records;
  }

  /** Returns the end of the last byte that any region touches. */
  long endBytes() {
    return endBytes;
  }

  /** Returns the variable that reaches {@link #endBytes}. */
  String furthestPath() {
    return furthestPath;
  }

  private final class Target {
    private final String path;
    private final StoredVariable variable;
    private final long[] stridesBytes;
    private final @Nullable Datatype[] runs;
    private @Nullable Region lastRegion;
    private @Nullable Datatype lastLayout;

    Target(String path) {
      this.path = path;
      variable = header.stored(path);
      stridesBytes = variable.stridesBytes(sections.recordStrideBytes());
      runs = shortRuns.computeIfAbsent(variable.type, _ -> new Datatype[SHORT_RUN]);
    }

    void add(Access access) {
      Region region = access.region();
      if (variable.isRecord) {
        records = Math.max(records, region.end(0));
        if (region.end(0) > sections.maxRecords()) {
          return;
        }
      }
      long firstBytes = sections.begin(variable);
      long lastBytes = firstBytes;
      for (int axis = 0; axis < stridesBytes.length; axis++) {
        firstBytes += region.start(axis) * stridesBytes[axis];
        lastBytes += (region.end(axis) - 1) * stridesBytes[axis];
      }
      long spanBytes = lastBytes + variable.type.sizeBytes - firstBytes;
      if (firstBytes + spanBytes > endBytes) {
        endBytes = firstBytes + spanBytes;
        furthestPath = path;
      }
      Datatype layout =
          spanBytes == access.memory().sizeBytes()
              ? run(spanBytes / variable.type.sizeBytes)
              : scattered(region);
      list.add(new Transfer(firstBytes, layout, access.memory(), ByteOrder.BIG_ENDIAN));
    }

    private Datatype run(long count) {
      Datatype run = count < SHORT_RUN ? runs[(int) count] : null;
      if (run == null) {
        run = Datatype.contiguous(count, variable.type.primitive);
        if (count < SHORT_RUN) {
          runs[(int) count] = run;
        }
      }
      return run;
    }

    private Datatype scattered(Region region) {
      if (lastRegion != null && lastLayout != null && isCongruent(lastRegion, region)) {
        return lastLayout;
      }
      Datatype layout = variable.type.primitive;
      for (int axis = stridesBytes.length - 1; axis >= 0; axis--) {
        if (region.count(axis) > 1) {
          long stepBytes = region.stride(axis) * stridesBytes[axis];
          layout = Datatype.hvector(region.count(axis), 1, stepBytes, layout);
        }
      }
      lastRegion = region;
      lastLayout = layout;
      return layout;
    }
  }

  private static boolean isCongruent(Region one, Region other) {
    for (int axis = 0; axis < one.rank(); axis++) {
      if (one.count(axis) != other.count(axis) || one.stride(axis) != other.stride(axis)) {
        return false;
      }
    }
    return true;
  }
}
