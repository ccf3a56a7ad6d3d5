package io.hyperslab.cdf.classic;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Plans how one header replaces another in place. A kill can cut a write short at any page, so the
 * bytes that a reader parses change only by writes within one page, each leaving a valid header.
 *
 * <p>A change that spans pages takes a detour. The new header is first written behind the old one,
 * and one write to the first page turns the old one into the values of an attribute, the spacer.
 * Those values are free to change, and a second write to the first page drops the spacer.
 */
final class HeaderSwap {
  static final int PAGE_BYTES = 4096;

  /** One write. */
  record Patch(long offsetBytes, ByteBuffer bytes) {}

  private HeaderSwap() {}

  /** Returns the writes in order, or nothing if there is no safe way in the room at hand. */
  static Optional<List<Patch>> plan(
      byte[] old, byte[] next, Header header, Sections sections, long records) {
    if (next.length > sections.headerLimitBytes()) {
      return Optional.empty();
    }
    int common = Math.min(old.length, next.length);
    int first = 0;
    while (first < common && old[first] == next[first]) {
      first++;
    }
    int end = common;
    while (end > first && old[end - 1] == next[end - 1]) {
      end--;
    }
    var patches = new ArrayList<Patch>();
    if (end == first || first / PAGE_BYTES == (end - 1) / PAGE_BYTES) {
      add(patches, next, common, next.length);
      add(patches, next, first, end);
      clear(patches, next.length, old.length);
      return Optional.of(patches);
    }
    long spacerStart = HeaderEncoder.spacerStartBytes(header);
    int spacerEnd = Math.max(old.length, next.length);
    long roomBytes = Math.min(sections.headerLimitBytes(), Header.MAX_BYTES);
    if (spacerStart > PAGE_BYTES || HeaderEncoder.spacedBytes(header, spacerEnd) > roomBytes) {
      return Optional.empty();
    }
    byte[] detour = HeaderEncoder.encodeSpaced(header, sections, records, spacerEnd);
    add(patches, detour, spacerEnd, detour.length);
    add(patches, detour, 0, (int) spacerStart);
    add(patches, next, PAGE_BYTES, next.length);
    add(patches, next, 0, PAGE_BYTES);
    clear(patches, next.length, detour.length);
    return Optional.of(patches);
  }

  private static void add(List<Patch> patches, byte[] header, int from, int to) {
    if (from < to) {
      patches.add(new Patch(from, ByteBuffer.wrap(header).slice(from, to - from)));
    }
  }

  private static void clear(List<Patch> patches, int from, int to) {
    if (from < to) {
      patches.add(new Patch(from, ByteBuffer.allocate(to - from)));
    }
  }
}
