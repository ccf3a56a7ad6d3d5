package io.hyperslab.pack;

import io.hyperslab.pack.plan.Exact;
import io.hyperslab.pack.plan.Plan;
import io.hyperslab.pack.plan.Plans;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Binds a datatype to memory, proving that every byte of its data lies there. */
final class Binding {
  private final Typemap type;
  private final NavigableMap<Long, MemorySegment> byAddress = new TreeMap<>();
  private final List<Slab> parts = new ArrayList<>();
  private long boundBytes;

  private Binding(Typemap type, MemorySegment[] allocations) {
    this.type = type;
    for (MemorySegment allocation : allocations) {
      if (!allocation.isNative()) {
        throw new IllegalArgumentException("heap memory has no address; use Slab.concat");
      }
      byAddress.merge(allocation.address(), allocation, (a, b) -> end(a) >= end(b) ? a : b);
    }
    long reached = Long.MIN_VALUE;
    for (var each = byAddress.values().iterator(); each.hasNext(); ) {
      long end = end(each.next());
      if (end <= reached) {
        each.remove(); // It lies inside an earlier one.
      }
      reached = Math.max(reached, end);
    }
  }

  static Slab within(Typemap type, long count, MemorySegment memory, long offsetBytes) {
    Typemap items = type.times(count);
    Plan plan = items.plan();
    if (plan.sizeBytes() == 0) {
      return new Slab(memory, 0, items, 0);
    }
    long baseBytes = Exact.plus(offsetBytes, items.originBytes());
    long lowBytes = Exact.plus(baseBytes, plan.lowBytes());
    Checks.range(lowBytes, plan.spanBytes(), memory.byteSize(), "memory");
    return new Slab(memory, baseBytes, items, 0);
  }

  static Slab part(Typemap type, MemorySegment memory, long offsetBytes, long from, long length) {
    Checks.range(from, length, type.sizeBytes(), "a datatype");
    long baseBytes = Exact.plus(offsetBytes, type.originBytes());
    Exact.plus(baseBytes, type.plan().lowBytes());
    Exact.plus(baseBytes, type.plan().highBytes());
    if (length > 0) {
      type.plan()
          .enclose(
              baseBytes,
              from,
              length,
              (at, bytes) -> Checks.range(at, bytes, memory.byteSize(), "memory"));
    }
    return new Slab(memory, baseBytes, type, 0).slice(from, length);
  }

  static Slab across(Typemap type, long count, long baseAddress, MemorySegment[] allocations) {
    Typemap items = type.times(count);
    Binding binding = new Binding(items, allocations);
    if (items.sizeBytes() == 0) {
      return within(type, 0, MemorySegment.NULL, 0);
    }
    long address = Exact.plus(baseAddress, items.originBytes());
    Exact.plus(address, items.plan().lowBytes());
    Exact.plus(address, items.plan().highBytes());
    binding.bind(items.plan(), address);
    return Slab.concat(binding.parts.toArray(new Slab[0]));
  }

  /** Binds a plan whole if one allocation holds it, and otherwise piece by piece. */
  private void bind(Plan plan, long address) {
    long low = address + plan.lowBytes();
    Map.Entry<Long, MemorySegment> entry = byAddress.floorEntry(low);
    if (entry == null
        || end(entry.getValue()) <= low
        || type.signature().elementStart(boundBytes) != boundBytes) {
      throw new IndexOutOfBoundsException(
          "the element at address 0x%x lies in none of the given allocations".formatted(low));
    }
    MemorySegment memory = entry.getValue();
    if (address + plan.highBytes() <= end(memory)) {
      Typemap piece = type.with(plan, 0, type.bounds());
      parts.add(new Slab(memory, address - memory.address(), piece, boundBytes));
      boundBytes += plan.sizeBytes();
    } else if (plan.isRun()) {
      // Normalisation joins runs that touch, even if they lie in neighbouring allocations.
      long insideBytes = end(memory) - address;
      bind(Plans.run(insideBytes), address);
      bind(Plans.run(plan.sizeBytes() - insideBytes), address + insideBytes);
    } else {
      for (long i = 0; i < plan.childCount(); i++) {
        bind(plan.child(i), address + plan.childOffsetBytes(i));
      }
    }
  }

  private static long end(MemorySegment allocation) {
    return allocation.address() + allocation.byteSize();
  }
}
