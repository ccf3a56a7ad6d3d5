package io.hyperslab.h5.journal;

import java.io.IOException;
import java.nio.ByteBuffer;

/** The space that no committed structure uses, as the {@link Journal} needs it. */
public interface Room {
  /** Returns space that may hold anything. What will be rewritten should be in one sector. */
  long allocate(long sizeBytes, boolean inOneSector);

  /** Writes bytes that no committed structure reads, now or at {@link #flush}. */
  void write(long address, byte[] bytes) throws IOException;

  /** Writes what was held back. */
  void flush() throws IOException;

  /** Gives up a range that nothing points to once this commit is whole. */
  void free(long address, long sizeBytes);

  /** Gives up a range for use at once. */
  void recycle(long address, long sizeBytes);

  /** Returns the first address that is not in use. */
  long end();

  /** Moves the end on by at least this much, to where the file may end, and returns it. */
  long extend(int sizeBytes);

  /** Ends a commit's allocations, and returns the latest commit whose freed space is reused. */
  long settle(long generation);

  /** Returns the most that {@link #listFreeSpace} adds, even after one more allocation. */
  int freeListBytes();

  /** Adds what a later writer needs to reuse the free space. */
  void listFreeSpace(ByteBuffer out);
}
