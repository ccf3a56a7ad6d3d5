package io.hyperslab.internal.ranks.memory;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.hyperslab.HyperslabException;
import io.hyperslab.internal.linux.SystemCall;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/** Linux's single copy between processes: {@code process_vm_readv} and {@code writev}. */
final class CrossMemory {
  private static final int STAGE_BYTES = 128 * 1024;
  // The kernel moves less than 2 GiB in one call.
  private static final long CALL_BYTES = 1 << 30;
  private static final SystemCall READ = new SystemCall("process_vm_readv");
  private static final SystemCall WRITE = new SystemCall("process_vm_writev");

  private final Arena arena = Arena.ofShared();
  private final MemorySegment vectors = arena.allocate(JAVA_LONG, 4);
  private final MemorySegment stage = arena.allocate(STAGE_BYTES, 4096);
  private final MemorySegment proofWord = arena.allocate(JAVA_LONG);
  private final Map<Long, Boolean> provenProcesses = new HashMap<>();

  CrossMemory() {
    proofWord.set(JAVA_LONG, 0, ThreadLocalRandom.current().nextLong());
  }

  Address expose(MemorySegment memory) {
    return new Address(
        Address.Kind.PROCESS, proofWord.address(), memory.address(), proofWord.get(JAVA_LONG, 0));
  }

  /** Whether the kernel allows it, and the id means that peer here and not in another namespace. */
  boolean reaches(long processId, Address address) {
    return provenProcesses.computeIfAbsent(
        processId,
        _ ->
            call(false, processId, stage.address(), address.id(), Long.BYTES) == Long.BYTES
                && stage.get(JAVA_LONG, 0) == address.proof());
  }

  void copy(boolean write, int rank, long processId, long remoteAddress, Slab local)
      throws IOException {
    MemorySegment whole = local.contiguous().orElse(null);
    if (whole != null && whole.isNative()) {
      copy(write, rank, processId, remoteAddress, whole);
      return;
    }
    for (long done = 0; done < local.sizeBytes(); done += STAGE_BYTES) {
      long bytes = Math.min(STAGE_BYTES, local.sizeBytes() - done);
      if (write) {
        local.pack(done, stage, 0, bytes, ByteOrder.nativeOrder());
      }
      copy(write, rank, processId, remoteAddress + done, stage.asSlice(0, bytes));
      if (!write) {
        local.unpack(done, stage, 0, bytes, ByteOrder.nativeOrder());
      }
    }
  }

  void close() {
    arena.close();
  }

  private void copy(
      boolean write, int rank, long processId, long remoteAddress, MemorySegment local)
      throws IOException {
    for (long done = 0; done < local.byteSize(); ) {
      if (!local.scope().isAlive()) {
        throw new IllegalStateException("the buffer's arena was closed during a transfer");
      }
      long bytes = Math.min(CALL_BYTES, local.byteSize() - done);
      long moved = call(write, processId, local.address() + done, remoteAddress + done, bytes);
      if (moved <= 0) {
        throw new HyperslabException(
            "cannot reach the buffer of rank %d (process %d), which has ended or freed it"
                .formatted(rank, processId));
      }
      done += moved;
    }
  }

  private long call(boolean write, long processId, long local, long remote, long bytes) {
    vectors.setAtIndex(JAVA_LONG, 0, local);
    vectors.setAtIndex(JAVA_LONG, 1, bytes);
    vectors.setAtIndex(JAVA_LONG, 2, remote);
    vectors.setAtIndex(JAVA_LONG, 3, bytes);
    long first = vectors.address();
    return (write ? WRITE : READ).call(processId, first, 1, first + 16, 1, 0);
  }
}
