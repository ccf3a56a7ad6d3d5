package io.hyperslab.internal.arrays.chunk;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * A chunk on its way through its filters: its bytes, and a spare array for the next step. One
 * thread uses it at a time, and reuses it to spare the allocations.
 */
public final class ChunkBuffer {
  private byte[] bytes = new byte[0];
  private byte[] spare = bytes;
  private int sizeBytes;

  /** Sets the size, and returns the array for the caller to fill; it may be longer, and dirty. */
  public byte[] reset(int newSizeBytes) {
    if (bytes.length < newSizeBytes && spare.length >= newSizeBytes) {
      swap(newSizeBytes);
    } else if (bytes.length < newSizeBytes) {
      bytes = new byte[newSizeBytes];
    }
    sizeBytes = newSizeBytes;
    return bytes;
  }

  /** Returns the array whose first {@link #sizeBytes} hold the chunk. Each filter changes it. */
  public byte[] array() {
    return bytes;
  }

  /** Returns the chunk's present size. */
  public int sizeBytes() {
    return sizeBytes;
  }

  /** Returns a view of the chunk, valid until the next change. */
  public ByteBuffer buffer() {
    return ByteBuffer.wrap(bytes, 0, sizeBytes);
  }

  /** Returns a view of the chunk, valid until the next change. */
  public MemorySegment segment() {
    return MemorySegment.ofArray(bytes).asSlice(0, sizeBytes);
  }

  /** Hands over {@link #array}, which this buffer then no longer uses. */
  public byte[] release() {
    byte[] released = bytes;
    bytes = new byte[0];
    sizeBytes = 0;
    return released;
  }

  /** Returns the array that the next step may fill. */
  public byte[] spare(int roomBytes) {
    if (spare.length < roomBytes) {
      spare = new byte[roomBytes];
    }
    return spare;
  }

  /** Makes the spare array the chunk. */
  public void swap(int newSizeBytes) {
    byte[] old = bytes;
    bytes = spare;
    spare = old;
    sizeBytes = newSizeBytes;
  }

  /** Changes the size and keeps the bytes. */
  public void resize(int newSizeBytes) {
    if (bytes.length < newSizeBytes) {
      bytes = Arrays.copyOf(bytes, newSizeBytes);
    }
    sizeBytes = newSizeBytes;
  }

  /** Takes a copy of another buffer's chunk. */
  public void copyFrom(ChunkBuffer other) {
    System.arraycopy(other.bytes, 0, reset(other.sizeBytes), 0, other.sizeBytes);
  }

  /** Sets the start of an array to one element over and over, or with no element to zeros. */
  public static void spread(byte[] element, byte[] target, int lengthBytes) {
    if (element.length == 0) {
      Arrays.fill(target, 0, lengthBytes, (byte) 0);
      return;
    }
    System.arraycopy(element, 0, target, 0, element.length);
    for (long done = element.length; done < lengthBytes; done *= 2) {
      System.arraycopy(target, 0, target, (int) done, (int) Math.min(done, lengthBytes - done));
    }
  }
}
