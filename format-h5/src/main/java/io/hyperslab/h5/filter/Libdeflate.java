package io.hyperslab.h5.filter;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import io.airlift.compress.v3.internal.NativeLoader;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * zlib streams by the libdeflate in aircompressor's jar, which is loaded with this class. It sees
 * only arrays on the heap, never a file's mapping.
 *
 * <p>That library's own classes offer only raw streams, and link seven functions before the first
 * call, which takes a fifth of a second. Here each direction links the two that it needs. Their
 * states are never freed, and there are only as many as were ever at work together.
 */
final class Libdeflate {
  private static final @Nullable SymbolLookup LIBRARY = load();

  /** False on a platform for which the jar holds no library, or where it cannot be unpacked. */
  static final boolean IS_LOADED = LIBRARY != null;

  private static final class Encoders {
    static final MethodHandle CREATE =
        link("libdeflate_alloc_compressor", FunctionDescriptor.of(JAVA_LONG, JAVA_INT));
    static final MethodHandle RUN =
        link(
            "libdeflate_zlib_compress",
            FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG));
    static final List<Queue<Long>> IDLE_BY_LEVEL = new ArrayList<>();

    static {
      for (int level = 0; level <= 9; level++) {
        IDLE_BY_LEVEL.add(new ConcurrentLinkedQueue<>());
      }
    }

    private Encoders() {}
  }

  private static final class Decoders {
    static final MethodHandle CREATE =
        link("libdeflate_alloc_decompressor", FunctionDescriptor.of(JAVA_LONG));
    static final MethodHandle RUN =
        link(
            "libdeflate_zlib_decompress",
            FunctionDescriptor.of(
                JAVA_INT, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS));
    static final Queue<Long> IDLE = new ConcurrentLinkedQueue<>();

    private Decoders() {}
  }

  private Libdeflate() {}

  private static @Nullable SymbolLookup load() {
    try {
      return NativeLoader.loadLibrary("deflate");
    } catch (LinkageError _) {
      return null;
    }
  }

  @SuppressWarnings("restricted") // Deflate has checked that native access is enabled.
  private static MethodHandle link(String name, FunctionDescriptor signature) {
    return Linker.nativeLinker()
        .downcallHandle(
            requireNonNull(LIBRARY).findOrThrow(name), signature, Linker.Option.critical(true));
  }

  /** Links what {@link #inflate} needs, if that can be done, and tells whether it could. */
  static boolean linkDecoder() {
    return IS_LOADED && Decoders.RUN != null;
  }

  /** Compresses the start of an array, and returns the stream's size; 0 if it has no room. */
  static int deflate(int level, byte[] source, int sizeBytes, byte[] target, int roomBytes) {
    MemorySegment in = MemorySegment.ofArray(source).asSlice(0, sizeBytes);
    MemorySegment out = MemorySegment.ofArray(target).asSlice(0, roomBytes);
    Long idle = Encoders.IDLE_BY_LEVEL.get(level).poll();
    try {
      long state = idle != null ? idle : allocated((long) Encoders.CREATE.invokeExact(level));
      long storedBytes =
          (long) Encoders.RUN.invokeExact(state, in, in.byteSize(), out, out.byteSize());
      Encoders.IDLE_BY_LEVEL.get(level).add(state);
      return (int) storedBytes;
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /** Returns the size that a stream decodes to, or -1 if it is damaged or has no room. */
  static int inflate(byte[] source, int from, int sizeBytes, byte[] target, int at, int roomBytes) {
    MemorySegment in = MemorySegment.ofArray(source).asSlice(from, sizeBytes);
    MemorySegment out = MemorySegment.ofArray(target).asSlice(at, roomBytes);
    long[] decodedBytes = {0};
    MemorySegment result = MemorySegment.ofArray(decodedBytes);
    Long idle = Decoders.IDLE.poll();
    try {
      long state = idle != null ? idle : allocated((long) Decoders.CREATE.invokeExact());
      int status =
          (int) Decoders.RUN.invokeExact(state, in, in.byteSize(), out, out.byteSize(), result);
      Decoders.IDLE.add(state);
      return status == 0 ? (int) decodedBytes[0] : -1;
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  private static long allocated(long address) {
    if (address == 0) {
      throw new OutOfMemoryError("libdeflate has no memory for its state");
    }
    return address;
  }

  private static Error unchecked(Throwable cause) {
    return cause instanceof Error error ? error : new LinkageError("libdeflate failed", cause);
  }
}
