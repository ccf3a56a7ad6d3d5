package io.hyperslab.pack;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Random;

/** Hands out every kind of memory, with no byte to spare, so that an access too far fails. */
final class Memories implements AutoCloseable {
  private static final int MAPPED_BYTES = 4 << 20;

  private final Arena arena = Arena.ofConfined();
  private final MemorySegment mapping;
  private int mappedBytes;

  Memories(Path folder) {
    try (var file = FileChannel.open(folder.resolve("mapped"), CREATE_NEW, READ, WRITE)) {
      mapping = file.map(FileChannel.MapMode.READ_WRITE, 0, MAPPED_BYTES, arena);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns random bytes. Mapped memory is used again once megabytes more have been asked for. */
  MemorySegment next(Random random, int sizeBytes) {
    int skipped = random.nextBoolean() ? 0 : random.nextInt(64);
    int total = sizeBytes + skipped;
    MemorySegment memory =
        switch (random.nextInt(9)) {
          case 0 -> MemorySegment.ofArray(new byte[total]);
          case 1 -> MemorySegment.ofArray(new float[total / 4 + 1]);
          case 2 -> MemorySegment.ofArray(new double[total / 8 + 1]);
          case 3, 4 -> mapped(total);
          default -> arena.allocate(total, 64);
        };
    byte[] bytes = new byte[sizeBytes];
    random.nextBytes(bytes);
    return memory.asSlice(skipped, sizeBytes).copyFrom(MemorySegment.ofArray(bytes));
  }

  MemorySegment mapped(int sizeBytes) {
    mappedBytes = (mappedBytes + sizeBytes > MAPPED_BYTES ? 0 : mappedBytes) + sizeBytes;
    return mapping.asSlice(mappedBytes - sizeBytes, sizeBytes);
  }

  @Override
  public void close() {
    arena.close();
  }
}
