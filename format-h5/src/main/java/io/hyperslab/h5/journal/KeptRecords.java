package io.hyperslab.h5.journal;

import io.hyperslab.h5.journal.Anchor.Span;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;

/** The records that stay for readers that follow: the latest few, and more while they are small. */
final class KeptRecords {
  private static final int LEAST_COUNT = 16;
  private static final int USUAL_BYTES = 12 << 10;

  private final ArrayDeque<Span> spans = new ArrayDeque<>();
  private long keptBytes;

  /** Returns the place of a new record, which is often that of the oldest. */
  Span place(int sizeBytes, Room room) {
    while (spans.size() >= LEAST_COUNT && keptBytes + sizeBytes > USUAL_BYTES) {
      Span oldest = spans.remove();
      keptBytes -= oldest.sizeBytes();
      room.recycle(oldest.address(), oldest.sizeBytes());
    }
    add(new Span(room.allocate(sizeBytes, false), sizeBytes));
    return spans.getLast();
  }

  private void add(Span span) {
    spans.add(span);
    keptBytes += span.sizeBytes();
  }

  int listBytes() {
    return Integer.BYTES + Span.BYTES * spans.size();
  }

  void write(ByteBuffer out) {
    out.putInt(spans.size());
    for (Span span : spans) {
      span.write(out);
    }
  }

  /** Takes over an earlier writer's records. */
  void read(ByteBuffer in) {
    for (int count = in.getInt(); count > 0; count--) {
      add(Span.read(in));
    }
  }
}
