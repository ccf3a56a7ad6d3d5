package io.hyperslab.internal.storage;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * The system calls that the JDK lacks. Touch this class only if {@link StorageLimits#nativeCalls}.
 *
 * <p>Linking a new signature takes tens of milliseconds. On every 64-bit Linux ABI these functions
 * take their arguments in the same four registers, so one signature serves all.
 */
@SuppressWarnings("restricted")
final class Linux {
  static final int MADV_RANDOM = 1;
  static final int MADV_HUGEPAGE = 14;
  static final int MADV_POPULATE_READ = 22;

  private static final int O_WRONLY_CLOEXEC = 0x80001;
  private static final int FALLOC_FL_KEEP_SIZE = 1;
  private static final long PAGE_MASK = 4095;

  private static final MethodHandle CALL =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));
  private static final MemorySegment OPEN = find("open");
  private static final MemorySegment CLOSE = find("close");
  private static final MemorySegment FALLOCATE = find("fallocate");
  private static final MemorySegment MADVISE = find("madvise");

  static {
    StorageLimits.noteLinked();
  }

  private Linux() {}

  /** Returns a descriptor for {@link #fallocate}, or -1. */
  static int openForWriting(Path path) {
    // Only the URI gives the name's exact bytes, whatever the locale.
    String escaped = path.toUri().getRawPath();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment name = arena.allocate(escaped.length() + 1L);
      for (int from = 0, to = 0; from < escaped.length(); to++) {
        boolean plain = escaped.charAt(from) != '%';
        int value =
            plain ? escaped.charAt(from) : HexFormat.fromHexDigits(escaped, from + 1, from + 3);
        name.set(JAVA_BYTE, to, (byte) value);
        from += plain ? 1 : 3;
      }
      return call(OPEN, name.address(), O_WRONLY_CLOEXEC, 0, 0);
    }
  }

  static void close(int descriptor) {
    call(CLOSE, descriptor, 0, 0, 0);
  }

  /** Gives a range its blocks, changing no byte, and returns whether that worked. */
  static boolean fallocate(int descriptor, long offsetBytes, long lengthBytes, boolean extend) {
    int mode = extend ? 0 : FALLOC_FL_KEEP_SIZE;
    return call(FALLOCATE, descriptor, mode, offsetBytes, lengthBytes) == 0;
  }

  /** Advises the kernel, which is free to decline. */
  static void advise(MemorySegment mapping, int advice) {
    long slackBytes = mapping.address() & PAGE_MASK;
    call(MADVISE, mapping.address() - slackBytes, mapping.byteSize() + slackBytes, advice, 0);
  }

  private static MemorySegment find(String name) {
    return Linker.nativeLinker().defaultLookup().findOrThrow(name);
  }

  private static int call(MemorySegment function, long a, long b, long c, long d) {
    try {
      return (int) CALL.invokeExact(function, a, b, c, d);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable impossible) {
      throw new AssertionError(impossible);
    }
  }
}
