package io.hyperslab.cdf.classic;

import io.hyperslab.internal.arrays.format.Access;
import io.hyperslab.internal.arrays.format.Accesses;
import io.hyperslab.internal.storage.Transfer;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Region;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Answers which bytes of the file hold each region of one call. */
final class Transfers {
  private final Sections sections;
  private final List<Transfer> list = new ArrayList<>();
  private long records;
  private long endBytes;
  private String furthestPath = "";

  Transfers(Header header, Sections sections, List<Access> accesses) {
    this.sections = sections;
    for (Accesses.Bundle bundle : Accesses.bundlesOf(accesses)) {
      add(header.stored(bundle.variable().path()), bundle);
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

  private void add(StoredVariable variable, Accesses.Bundle bundle) {
    if (variable.isRecord) {
      records = Math.max(records, bundle.hull().end(0));
      if (records > sections.maxRecords()) {
        return;
      }
    }
    long beginBytes = sections.begin(variable);
    long[] stridesBytes = variable.stridesBytes(sections.recordStrideBytes());
    Optional<List<Transfer>> joined =
        bundle.regions().size() < Runs.FEWEST
            ? Optional.empty()
            : Runs.join(bundle, variable.type, beginBytes, stridesBytes);
    if (joined.isPresent()) {
      joined.get().forEach(transfer -> add(variable, transfer));
      return;
    }
    var accesses = new ArrayList<Access>(bundle.regions().size());
    bundle.splitInto(accesses);
    Region previous = null;
    Datatype layout = variable.type.primitive;
    for (Access access : accesses) {
      Region region = access.region();
      if (previous == null || !isCongruent(previous, region)) {
        layout = layout(variable.type, region, stridesBytes);
      }
      previous = region;
      long offsetBytes = beginBytes;
      for (int axis = 0; axis < stridesBytes.length; axis++) {
        offsetBytes += region.start(axis) * stridesBytes[axis];
      }
      add(variable, new Transfer(offsetBytes, layout, access.memory(), ByteOrder.BIG_ENDIAN));
    }
  }

  private void add(StoredVariable variable, Transfer transfer) {
    Datatype layout = transfer.layout();
    long reachBytes =
        transfer.offsetBytes() + layout.trueLowerBoundBytes() + layout.trueExtentBytes();
    if (reachBytes > endBytes) {
      endBytes = reachBytes;
      furthestPath = variable.variable().path();
    }
    list.add(transfer);
  }

  private static Datatype layout(NcType type, Region region, long[] stridesBytes) {
    Datatype layout = type.primitive;
    for (int axis = stridesBytes.length - 1; axis >= 0; axis--) {
      if (region.count(axis) > 1) {
        long stepBytes = region.stride(axis) * stridesBytes[axis];
        layout = Datatype.hvector(region.count(axis), 1, stepBytes, layout);
      }
    }
    return layout;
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
