package io.hyperslab.cdf.classic;

import java.util.List;

/** What one rank knows of an open file: its definitions, their places, and the record count. */
final class ClassicState {
  final Header header;
  Sections sections;

  /** Committed or not; a rank's own independent writes may put it ahead of the others. */
  volatile long records;

  ClassicState(Header header, Sections sections, long records) {
    this.header = header;
    this.sections = sections;
    this.records = records;
  }

  /** Returns the end of the last value, which may lie before the padding that ends the file. */
  long lastValueEndBytes() {
    boolean inRecord = records > 0 && !header.recordVariables.isEmpty();
    List<StoredVariable> section = inRecord ? header.recordVariables : header.fixedVariables;
    if (section.isEmpty()) {
      return 0;
    }
    long recordBytes = inRecord ? (records - 1) * sections.recordStrideBytes() : 0;
    return sections.begin(section.getLast()) + recordBytes + section.getLast().slabBytes;
  }
}
