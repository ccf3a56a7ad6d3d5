package io.hyperslab.cdf.classic;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Plans how one header replaces another in place. A power loss can leave any sector of a write old,
 * so the bytes that a reader parses change only by writes within one sector, each leaving the old
 * header or the new, definitions and record count together.
 *
 * <p>A change that spans sectors takes a detour. The new header is first written behind the old
 * one, and one write turns the old one into the values of an attribute, the spacer. Those values
 * are free to change, and one more write drops the spacer. If the dimensions fill the first sector,
 * the record count changes just after the spacer appears, whose last values give it meanwhile.
 */
final class HeaderSwap {
  static final int SECTOR_BYTES = 512;
  static final int PAGE_BYTES = 4096;

  /** One write. */
  record Patch(long offsetBytes, ByteBuffer bytes) {}

  private final List<Patch> patches = new ArrayList<>();
  private final byte[] old;
  private final byte[] next;
  private final int unitBytes;

  private HeaderSwap(byte[] old, byte[] next, int unitBytes) {
    this.old = old;
    this.next = next;
    this.unitBytes = unitBytes;
  }

  /**
   * Returns the writes in order, or nothing if there is no safe way in the room at hand. Unless
   * they are {@code durable} they need only survive a kill, which cuts a write short at a page.
   */
  static Optional<List<Patch>> plan(
      byte[] old, byte[] next, Header header, Sections sections, long records, boolean durable) {
    if (next.length > sections.headerLimitBytes()) {
      return Optional.empty();
    }
    for (int unit : durable ? new int[] {SECTOR_BYTES} : new int[] {SECTOR_BYTES, PAGE_BYTES}) {
      var swap = new HeaderSwap(old, next, unit);
      if (swap.direct() || swap.detour(header, sections, records)) {
        return Optional.of(swap.patches);
      }
    }
    return Optional.empty();
  }

  private boolean direct() {
    int common = Math.min(old.length, next.length);
    int first = firstChange(old, next, 0);
    int end = common;
    while (end > first && old[end - 1] == next[end - 1]) {
      end--;
    }
    if (!isAtomic(first, end)) {
      return false;
    }
    add(next, common, next.length);
    add(next, first, end);
    clear(next.length, old.length);
    return true;
  }

  private boolean detour(Header header, Sections sections, long records) {
    int start = Math.toIntExact(HeaderEncoder.spacerStartBytes(header));
    int free = Math.max(start, Math.max(old.length, next.length));
    int spacerEnd = free + SpacerNote.BYTES;
    long roomBytes = Math.min(sections.headerLimitBytes(), Header.MAX_BYTES);
    if (HeaderEncoder.spacedBytes(header, spacerEnd) > roomBytes) {
      return false;
    }
    byte[] detour = HeaderEncoder.encodeSpaced(header, sections, records, spacerEnd);
    SpacerNote.write(ByteBuffer.wrap(detour, free, SpacerNote.BYTES), old, header.version, records);
    int countEnd = Header.RECORD_COUNT_AT + header.version.countBytes();
    int first = start <= unitBytes ? 0 : firstChange(old, detour, countEnd);
    int back = firstChange(detour, next, 0);
    if (!isAtomic(first, start) || !isAtomic(back, start)) {
      return false;
    }
    add(detour, free, detour.length);
    add(detour, first, start);
    if (first > 0) {
      add(detour, firstChange(old, detour, 0), countEnd);
    }
    add(next, start, next.length);
    add(next, back, Math.min(start, next.length));
    clear(next.length, detour.length);
    return true;
  }

  private static int firstChange(byte[] from, byte[] to, int start) {
    int common = Math.min(from.length, to.length);
    int same = Arrays.mismatch(from, start, common, to, start, common);
    return same < 0 ? common : start + same;
  }

  private boolean isAtomic(int from, int to) {
    return from >= to || from / unitBytes == (to - 1) / unitBytes;
  }

  private void add(byte[] header, int from, int to) {
    if (from < to) {
      patches.add(new Patch(from, ByteBuffer.wrap(header).slice(from, to - from)));
    }
  }

  private void clear(int from, int to) {
    if (from < to) {
      patches.add(new Patch(from, ByteBuffer.allocate(to - from)));
    }
  }
}
