package io.hyperslab.h5.value;

/** Equally spaced elements in an array, such as one member of many compounds. */
@SuppressWarnings("ArrayRecordComponent") // never compared
public record Column(byte[] bytes, int startBytes, int strideBytes) {
  /** Returns the elements that lie end to end from the start of an array. */
  public static Column dense(byte[] bytes, long elementBytes) {
    return new Column(bytes, 0, Math.toIntExact(elementBytes));
  }

  /** Returns where an element starts. */
  int at(int index) {
    return startBytes + index * strideBytes;
  }

  /** Returns the part of each element that starts at an offset. */
  Column shifted(long offsetBytes) {
    return new Column(bytes, startBytes + (int) offsetBytes, strideBytes);
  }

  /** Returns the parts of one element. */
  Column within(int index, long partBytes) {
    return new Column(bytes, at(index), (int) partBytes);
  }
}
