package io.hyperslab.cdf.classic;

import io.hyperslab.cdf.Cdf;
import io.hyperslab.hint.Hints;
import io.hyperslab.internal.text.HintValues;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/** The hints that decide where sections start. */
record Spacing(long dataAlignmentBytes, long recordAlignmentBytes, OptionalLong roomBytes) {
  /** PnetCDF's older name for {@link Cdf#DATA_ALIGNMENT}. */
  private static final String HEADER_ALIGNMENT = "nc_header_align_size";

  private static final long MAX_HINT_BYTES = 1L << 40;
  private static final long SPARE_BYTES = 2048;

  static final Set<String> KEYS =
      Set.of(Cdf.DATA_ALIGNMENT, Cdf.RECORD_ALIGNMENT, Cdf.HEADER_ROOM, HEADER_ALIGNMENT);

  static Spacing of(Hints hints) {
    long data = bytes(hints, Cdf.DATA_ALIGNMENT).orElse(bytes(hints, HEADER_ALIGNMENT).orElse(512));
    long record = bytes(hints, Cdf.RECORD_ALIGNMENT).orElse(4);
    return new Spacing(
        Sections.align(Math.max(1, data), 4),
        Sections.align(Math.max(1, record), 4),
        bytes(hints, Cdf.HEADER_ROOM));
  }

  private static OptionalLong bytes(Hints hints, String key) {
    return HintValues.number(hints, key, 0, MAX_HINT_BYTES);
  }

  /** Returns where data should start. The default room holds {@link HeaderSwap}'s second copy. */
  long dataStartBytes(long headerBytes) {
    long room = roomBytes.orElse(headerBytes + SPARE_BYTES);
    return Sections.align(headerBytes + room, dataAlignmentBytes);
  }

  /** Lays out a header's variables; records that exist stay where they are if they can. */
  Sections arrange(Header header, long dataStartBytes, long leastRecordStartBytes) {
    if (header.variables.isEmpty()) {
      return Sections.NONE;
    }
    long fixedBytes = header.sectionBytes(false);
    long fixedEnd = Math.addExact(dataStartBytes, fixedBytes);
    long recordStart = fixedEnd;
    if (!header.recordVariables.isEmpty()) {
      recordStart =
          fixedEnd <= leastRecordStartBytes
              ? leastRecordStartBytes
              : Sections.align(fixedEnd, recordAlignmentBytes);
    }
    // A header records no start for an empty section.
    long fixedStart = fixedBytes == 0 ? recordStart : dataStartBytes;
    return new Sections(fixedStart, fixedBytes, recordStart, header.recordStrideBytes());
  }

  Map<String, String> inEffect(long actualRoomBytes) {
    return Map.of(
        Cdf.DATA_ALIGNMENT, Long.toString(dataAlignmentBytes),
        Cdf.RECORD_ALIGNMENT, Long.toString(recordAlignmentBytes),
        Cdf.HEADER_ROOM, Long.toString(actualRoomBytes));
  }
}
