package io.hyperslab.pack.kernel;

import java.lang.foreign.MemorySegment;

/**
 * A pattern, a direction and the kinds of memory on both sides: the key of the kernel cache.
 *
 * <p>A kernel serves one pair of segment classes, so the JIT knows them exactly, whatever other
 * kinds of memory the program uses.
 */
final class KernelKey {
  final Pattern pattern;
  final boolean pack;
  final Class<?> memoryClass;
  final Class<?> packedClass;

  /**
   * A fault in a mapping kills the JVM if compiled Vector API code meets it, or a load that widens
   * an int to a long: HotSpot's handler cannot step over x86's {@code movslq}.
   */
  final boolean mapped;

  final boolean offHeap;

  KernelKey(Pattern pattern, boolean pack, MemorySegment memory, MemorySegment packed) {
    this.pattern = pattern;
    this.pack = pack;
    this.memoryClass = memory.getClass();
    this.packedClass = packed.getClass();
    this.mapped = memory.isMapped() || packed.isMapped();
    this.offHeap = memory.isNative() && packed.isNative();
  }

  boolean serves(boolean pack, MemorySegment memory, MemorySegment packed) {
    return this.pack == pack
        && memoryClass == memory.getClass()
        && packedClass == packed.getClass();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof KernelKey job
        && pack == job.pack
        && mapped == job.mapped
        && memoryClass == job.memoryClass
        && packedClass == job.packedClass
        && pattern.equals(job.pattern);
  }

  @Override
  public int hashCode() {
    int classes = memoryClass.hashCode() * 31 + packedClass.hashCode();
    return (pattern.hashCode() * 31 + classes) * 2 + (pack ? 1 : 0);
  }
}
