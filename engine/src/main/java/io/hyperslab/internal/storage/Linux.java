package io.hyperslab.internal.storage;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.hyperslab.internal.linux.SystemCall;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.HexFormat;

/** The calls on files that the JDK lacks. Use them only if {@link StorageLimits#nativeCalls}. */
final class Linux {
  static final int MADV_RANDOM = 1;
  static final int MADV_HUGEPAGE = 14;
  static final int MADV_POPULATE_READ = 22;

  static final int EWOULDBLOCK = 11;

  private static final int EPERM = 1;
  private static final int EINVAL = 22;
  private static final int ENOSYS = 38;
  private static final int EOPNOTSUPP = 95;
  private static final int LOCK_SH_NB = 5;
  private static final int O_WRONLY_CLOEXEC = 0x80001;
  private static final int FALLOC_FL_KEEP_SIZE = 1;
  private static final long PAGE_MASK = 4095;

  private static final SystemCall OPEN = new SystemCall("open");
  private static final SystemCall CLOSE = new SystemCall("close");
  private static final SystemCall FALLOCATE = new SystemCall("fallocate");
  private static final SystemCall FLOCK = new SystemCall("flock");
  private static final SystemCall MADVISE = new SystemCall("madvise");

  private Linux() {}

  /** Returns a descriptor for the calls below, or -1. */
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
      return OPEN.call(name.address(), O_WRONLY_CLOEXEC, 0, 0);
    }
  }

  static void close(int descriptor) {
    CLOSE.call(descriptor, 0, 0, 0);
  }

  /** Gives a range its blocks, changing no byte, and returns 0 or the error's number. */
  static int fallocate(int descriptor, long offsetBytes, long lengthBytes, boolean extend) {
    return FALLOCATE.errorOf(
        descriptor, extend ? 0 : FALLOC_FL_KEEP_SIZE, offsetBytes, lengthBytes);
  }

  /** Takes a shared {@code flock} without waiting, and returns 0 or the error's number. */
  static int lockShared(int descriptor) {
    return FLOCK.errorOf(descriptor, LOCK_SH_NB, 0, 0);
  }

  /** Tells whether an error says that the file system or the sandbox lacks a call. */
  static boolean isUnsupported(int error) {
    return error == EOPNOTSUPP || error == ENOSYS || error == EINVAL || error == EPERM;
  }

  /** Words an error as the C library does. */
  @SuppressWarnings("restricted")
  static String describe(int error) {
    long text = new SystemCall("strerror").call(error, 0, 0, 0, 0, 0);
    return MemorySegment.ofAddress(text).reinterpret(Integer.MAX_VALUE).getString(0);
  }

  /** Advises the kernel, which is free to decline. */
  static void advise(MemorySegment mapping, int advice) {
    long slackBytes = mapping.address() & PAGE_MASK;
    MADVISE.call(mapping.address() - slackBytes, mapping.byteSize() + slackBytes, advice, 0);
  }
}
