package io.hyperslab.internal.ranks.threads;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.hyperslab.internal.ranks.transport.FrameHandler;
import io.hyperslab.internal.ranks.transport.Transport;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/**
 * Frames from one thread to another, in a circular buffer. Each is a length word and its bytes,
 * padded to a cache line. The writer clears the next length word before it publishes this one, so
 * the reader watches only the line that brings the frame.
 */
final class Ring {
  private static final VarHandle WORD = JAVA_LONG.varHandle();
  private static final int LINE_BYTES = 64;
  private static final int FRAMES_PER_POLL = 8;
  private static final long WRAP = -1;

  // The two sides' counters lie in the ring's own memory, on lines of their own.
  private static final long READ = 0;
  private static final long WRITTEN = 128;
  private static final long READ_SEEN = 136;
  private static final long FRAMES = 256;

  private final MemorySegment memory;
  private final int sender;
  private final int capacityBytes;

  Ring(Arena arena, int sender, int capacityBytes) {
    this.memory = arena.allocate(FRAMES + capacityBytes, 128);
    this.sender = sender;
    this.capacityBytes = capacityBytes;
  }

  static int maxFrameBytes(int capacityBytes) {
    return capacityBytes / 4 - Long.BYTES;
  }

  MemorySegment memory() {
    return memory;
  }

  long claim(int lengthBytes) {
    long written = memory.get(JAVA_LONG, WRITTEN);
    long toEndBytes = capacityBytes - (written & (capacityBytes - 1));
    long skippedBytes = span(lengthBytes) > toEndBytes ? toEndBytes : 0;
    long leastRead = written + skippedBytes + span(lengthBytes) + LINE_BYTES - capacityBytes;
    if (memory.get(JAVA_LONG, READ_SEEN) < leastRead) {
      long read = (long) WORD.getAcquire(memory, READ);
      memory.set(JAVA_LONG, READ_SEEN, read);
      if (read < leastRead) {
        return Transport.NO_ROOM;
      }
    }
    if (skippedBytes > 0) {
      publish(written, skippedBytes, WRAP);
    }
    return offset(written + skippedBytes) + Long.BYTES;
  }

  void commit(int lengthBytes) {
    publish(memory.get(JAVA_LONG, WRITTEN), span(lengthBytes), lengthBytes);
  }

  boolean isEmpty() {
    return (long) WORD.getVolatile(memory, offset((long) WORD.getVolatile(memory, READ))) == 0;
  }

  int poll(FrameHandler handler) {
    long read = memory.get(JAVA_LONG, READ);
    int frames = 0;
    for (long length;
        frames < FRAMES_PER_POLL && (length = (long) WORD.getAcquire(memory, offset(read))) != 0;
        frames++) {
      if (length == WRAP) {
        read += capacityBytes - (read & (capacityBytes - 1));
      } else {
        handler.onFrame(sender, memory, offset(read) + Long.BYTES, (int) length);
        read += span((int) length);
      }
      WORD.setRelease(memory, READ, read);
    }
    return frames;
  }

  private void publish(long position, long spanBytes, long length) {
    memory.set(JAVA_LONG, offset(position + spanBytes), 0);
    memory.set(JAVA_LONG, WRITTEN, position + spanBytes);
    // Volatile, so that the writer's look at a sleeping reader comes after it.
    WORD.setVolatile(memory, offset(position), length);
  }

  private long offset(long position) {
    return FRAMES + (position & (capacityBytes - 1));
  }

  private static long span(int lengthBytes) {
    return ((long) Long.BYTES + lengthBytes + LINE_BYTES - 1) & -LINE_BYTES;
  }
}
