package io.hyperslab.pack;

import io.hyperslab.pack.plan.Coverage;
import io.hyperslab.pack.plan.Interleaving;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Finds the bytes that slabs share. A leaf is a slab that is no concatenation, and not empty. */
final class Overlaps {
  /** Stands for all memory off the heap, whose addresses can be compared. */
  private static final Object OFF_HEAP = new Object();

  /** Stands for the arrays of read-only segments, which do not tell theirs. */
  private static final Object HIDDEN = new Object();

  private Overlaps() {}

  static boolean between(Slab first, Slab second) {
    if (first.sizeBytes() == 0 || second.sizeBytes() == 0) {
      return false;
    }
    if (first.parts() == null && second.parts() == null) {
      return !isProvedApart(first, second) && meet(List.of(first), List.of(second));
    }
    Map<Object, List<Slab>> others = byMemory(second);
    for (var ours : byMemory(first).entrySet()) {
      if (ours.getKey() == HIDDEN
          ? meetInPairs(ours.getValue(), leaves(second))
          : meet(ours.getValue(), others.getOrDefault(ours.getKey(), List.of()))) {
        return true;
      }
    }
    return meetInPairs(others.getOrDefault(HIDDEN, List.of()), leaves(first));
  }

  static boolean within(Slab slab) {
    if (slab.parts() == null) {
      return slab.sizeBytes() > 0 && slab.plan().repeats(slab.fromByte(), slab.sizeBytes());
    }
    List<Slab> leaves = leaves(slab);
    for (int i = 0; i < leaves.size(); i++) {
      Slab leaf = leaves.get(i);
      if (within(leaf)
          || (memoryOf(leaf) == HIDDEN
              && (meetInPairs(List.of(leaf), leaves.subList(0, i))
                  || meetInPairs(List.of(leaf), leaves.subList(i + 1, leaves.size()))))) {
        return true;
      }
    }
    for (var group : byMemory(slab).entrySet()) {
      List<Slab> sharing = group.getValue();
      if (group.getKey() != HIDDEN
          && !areProvedApart(sharing, sharing)
          && coverage(sharing).repeats()) {
        return true;
      }
    }
    return false;
  }

  /** Tells whether two leaves of one size are the same bytes in the same order. */
  static boolean coincide(Slab first, Slab second) {
    return firstAddress(first) == firstAddress(second)
        && shareMemory(first, second)
        && ((first.fromByte() == second.fromByte() && first.plan().sameAs(second.plan()))
            || coverage(List.of(first)).follows(coverage(List.of(second))));
  }

  private static boolean isProvedApart(Slab first, Slab second) {
    return Interleaving.provesApart(
            first.plan(), first.baseAddress(), second.plan(), second.baseAddress())
        || !shareMemory(first, second)
        || (first.plan().isRun()
            && second.plan().isRun()
            && (firstAddress(first) + first.sizeBytes() <= firstAddress(second)
                || firstAddress(second) + second.sizeBytes() <= firstAddress(first)));
  }

  /** Tells whether the leaves' addresses count in one memory, and may meet there. */
  private static boolean shareMemory(Slab first, Slab second) {
    MemorySegment ours = first.memory();
    MemorySegment theirs = second.memory();
    return ours.equals(theirs)
        || (ours.isNative() && theirs.isNative())
        || ours.asOverlappingSlice(theirs).isPresent();
  }

  private static long firstAddress(Slab leaf) {
    return leaf.baseAddress() + leaf.plan().runOffsetBytes(leaf.fromByte(), 1);
  }

  private static Coverage coverage(List<Slab> leaves) {
    var coverage = new Coverage();
    for (Slab leaf : leaves) {
      leaf.plan().visit(leaf.baseAddress(), leaf.fromByte(), leaf.sizeBytes(), coverage);
    }
    return coverage;
  }

  /** Compares leaves that all lie in one memory. */
  private static boolean meet(List<Slab> first, List<Slab> second) {
    return !areProvedApart(first, second) && coverage(first).meets(coverage(second));
  }

  /** Tries each pair of different leaves, unless listing their runs is less work. */
  @SuppressWarnings("ReferenceEquality")
  private static boolean areProvedApart(List<Slab> first, List<Slab> second) {
    if ((long) first.size() * second.size() > runCount(first) + runCount(second)) {
      return false;
    }
    for (int i = 0; i < first.size(); i++) {
      for (int j = first == second ? i + 1 : 0; j < second.size(); j++) {
        if (!isProvedApart(first.get(i), second.get(j))) {
          return false;
        }
      }
    }
    return true;
  }

  private static boolean meetInPairs(List<Slab> first, List<Slab> second) {
    for (Slab one : first) {
      for (Slab other : second) {
        if (between(one, other)) {
          return true;
        }
      }
    }
    return false;
  }

  private static long runCount(List<Slab> leaves) {
    long runs = 0;
    for (Slab leaf : leaves) {
      runs += leaf.plan().runCount();
    }
    return runs;
  }

  private static List<Slab> leaves(Slab slab) {
    return List.of(Parts.leavesOf(new Slab[] {slab}));
  }

  private static Map<Object, List<Slab>> byMemory(Slab slab) {
    var groups = new IdentityHashMap<Object, List<Slab>>();
    for (Slab leaf : leaves(slab)) {
      groups.computeIfAbsent(memoryOf(leaf), _ -> new ArrayList<>()).add(leaf);
    }
    return groups;
  }

  private static Object memoryOf(Slab leaf) {
    return leaf.memory().isNative() ? OFF_HEAP : leaf.memory().heapBase().orElse(HIDDEN);
  }
}
