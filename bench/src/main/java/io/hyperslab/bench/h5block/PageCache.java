package io.hyperslab.bench.h5block;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * Frees the memory of a finished file. The peer does that by deleting it, and so writes each
 * repetition to memory that the machine has just used, with no earlier one being written back.
 */
@SuppressWarnings("restricted")
final class PageCache {
  private static final int FADV_DONTNEED = 4;

  private PageCache() {}

  /** Writes the file to disk and, on Linux with native access, asks the kernel to forget it. */
  static void evict(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path, StandardOpenOption.WRITE)) {
      channel.force(false);
    }
    if (System.getProperty("os.name").equals("Linux")
        && PageCache.class.getModule().isNativeAccessEnabled()) {
      try (Arena arena = Arena.ofConfined()) {
        MemorySegment name = arena.allocateFrom(path.toString());
        int descriptor = Calls.call("open", name.address(), 0);
        Calls.call("posix_fadvise", descriptor, FADV_DONTNEED);
        Calls.call("close", descriptor, 0);
      }
    }
  }

  private static final class Calls {
    private static final Linker LINKER = Linker.nativeLinker();
    private static final MethodHandle CALL =
        LINKER.downcallHandle(
            FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

    /** Calls a function whose second and third arguments, if it has them, are zero. */
    static int call(String function, long first, long fourth) throws IOException {
      try {
        MemorySegment address = LINKER.defaultLookup().findOrThrow(function);
        return (int) CALL.invokeExact(address, first, 0L, 0L, fourth);
      } catch (Throwable e) {
        throw new IOException("cannot call " + function, e);
      }
    }
  }
}
