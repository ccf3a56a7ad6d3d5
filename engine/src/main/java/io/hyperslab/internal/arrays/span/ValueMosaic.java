package io.hyperslab.internal.arrays.span;

import io.hyperslab.internal.arrays.chunk.BoxLayouts;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.Values;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** Puts the values of boxes, all of one type, in the row-major order of an array. */
public final class ValueMosaic {
  private final Shape shape;
  private final List<Region> boxes = new ArrayList<>();
  private final List<Values> parts = new ArrayList<>();

  /**
   * For each element of the result, its part and its place there.
   *
   * @param counts the elements in each part
   */
  @SuppressWarnings("ArrayRecordComponent") // never changed or compared
  private record Picks(int[] part, int[] index, long[] counts) {}

  ValueMosaic(Shape shape) {
    this.shape = shape;
  }

  /** Returns the value of one element a number of times. */
  public static Values repeat(Values one, int count) {
    return pick(List.of(one), new Picks(new int[count], new int[count], new long[] {1}));
  }

  void put(Region box, Values values) {
    boxes.add(box);
    parts.add(values);
  }

  /** Returns the array's values. The boxes must cover it. */
  Values join() {
    if (boxes.getLast().elementCount() == shape.elementCount()) {
      return parts.getLast();
    }
    int count = Math.toIntExact(shape.elementCount());
    var picks = new Picks(new int[count], new int[count], new long[boxes.size()]);
    long[] strides = BoxLayouts.denseStrides(shape, 1);
    for (int part = 0; part < boxes.size(); part++) {
      Region box = boxes.get(part);
      picks.counts[part] = box.elementCount();
      for (int index = 0; index < picks.counts[part]; index++) {
        long rest = index;
        long at = 0;
        for (int axis = box.rank() - 1; axis >= 0; axis--) {
          at += (box.start(axis) + rest % box.count(axis) * box.stride(axis)) * strides[axis];
          rest /= box.count(axis);
        }
        picks.part[(int) at] = part;
        picks.index[(int) at] = index;
      }
    }
    return pick(parts, picks);
  }

  private static Values pick(List<Values> parts, Picks picks) {
    return switch (parts.getFirst()) {
      case Numbers first -> numbers(first, parts, picks);
      case Values.Texts _ ->
          new Values.Texts(items(parts, part -> ((Values.Texts) part).strings(), picks));
      case Values.Sequences _ ->
          new Values.Sequences(items(parts, part -> ((Values.Sequences) part).items(), picks));
      case Values.Records first -> {
        var columns = new LinkedHashMap<String, Values>();
        for (String name : first.columns().keySet()) {
          List<Values> column =
              parts.stream()
                  .map(part -> Objects.requireNonNull(((Values.Records) part).columns().get(name)))
                  .toList();
          columns.put(name, pick(column, picks));
        }
        yield new Values.Records(columns);
      }
    };
  }

  /** An element that is an array has several items. */
  private static <T> List<T> items(
      List<Values> parts, Function<Values, List<T>> itemsOf, Picks picks) {
    int width = (int) (itemsOf.apply(parts.getFirst()).size() / picks.counts[0]);
    var items = new ArrayList<T>();
    for (int i = 0; i < picks.part.length; i++) {
      int from = picks.index[i] * width;
      items.addAll(itemsOf.apply(parts.get(picks.part[i])).subList(from, from + width));
    }
    return items;
  }

  private static Numbers numbers(Numbers first, List<Values> parts, Picks picks) {
    long widthBytes = first.bits().byteSize() / picks.counts[0];
    var bits = MemorySegment.ofArray(new byte[Math.toIntExact(widthBytes * picks.part.length)]);
    for (int i = 0; i < picks.part.length; i++) {
      MemorySegment source = ((Numbers) parts.get(picks.part[i])).bits();
      MemorySegment.copy(source, picks.index[i] * widthBytes, bits, i * widthBytes, widthBytes);
    }
    return Numbers.of(first.primitive(), bits);
  }
}
