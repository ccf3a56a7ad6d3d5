package io.hyperslab.pack;

import java.util.ArrayList;
import java.util.List;

/** A datatype beside the naive list of its elements, in packing order. */
record Walk(Datatype type, List<Element> elements) {
  record Element(long offsetBytes, int widthBytes) {}

  static Walk of(Primitive primitive) {
    return new Walk(primitive, List.of(new Element(0, (int) primitive.sizeBytes())));
  }

  /** Returns the elements of some items side by side, the first at a displacement. */
  List<Element> block(long displacementBytes, long length) {
    List<Element> block = new ArrayList<>();
    for (long item = 0; item < length; item++) {
      long place = displacementBytes + item * type.extentBytes();
      elements.forEach(e -> block.add(new Element(place + e.offsetBytes, e.widthBytes)));
    }
    return block;
  }

  Walk times(long count) {
    return new Walk(Datatype.contiguous(count, type), block(0, count));
  }

  Walk hvector(long count, long length, long strideBytes) {
    List<Element> all = new ArrayList<>();
    for (long i = 0; i < count; i++) {
      all.addAll(block(i * strideBytes, length));
    }
    return new Walk(Datatype.hvector(count, length, strideBytes, type), all);
  }

  Walk resized(long lowerBytes, long extentBytes) {
    return new Walk(Datatype.resized(lowerBytes, extentBytes, type), elements);
  }

  int sizeBytes() {
    return elements.stream().mapToInt(Element::widthBytes).sum();
  }

  long lowBytes() {
    return elements.stream().mapToLong(Element::offsetBytes).min().orElse(0);
  }

  int spanBytes() {
    long high = elements.stream().mapToLong(e -> e.offsetBytes + e.widthBytes).max().orElse(0);
    return Math.toIntExact(high - lowBytes());
  }

  /** Returns where each packed byte lies, counted from the lowest. */
  int[] places(boolean swapped) {
    int[] places = new int[sizeBytes()];
    long low = lowBytes();
    int next = 0;
    for (Element e : elements) {
      for (int i = 0; i < e.widthBytes; i++) {
        places[next++] = (int) (e.offsetBytes - low + (swapped ? e.widthBytes - 1 - i : i));
      }
    }
    return places;
  }
}
