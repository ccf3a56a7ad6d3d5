package io.hyperslab.aeron.host;

import java.io.IOException;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import org.agrona.IoUtil;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A mapped file on which the processes of one host post their state and the job's first failure. It
 * works however full the streams are, and after the driver or the directory has gone. Thread-safe,
 * and harmless to use once closed.
 *
 * <pre>
 * header, 64 bytes:  int failed slot + 1 | int ready | int released | int term bytes | long budget
 * slot, 4 KiB each:  int state | int message length | long process id | UTF-8 message
 * </pre>
 *
 * A process writes its message in its own slot before it claims the header, so one that is killed
 * half way blocks nobody.
 */
public final class Board implements AutoCloseable {
  /** How far a rank has come. */
  public enum State {
    /** It has not joined yet. */
    STARTING,
    /** It is in the job. */
    JOINED,
    /** It has closed its transport. */
    LEFT
  }

  private static final int FAILED_SLOT = 0;
  private static final int READY = 4;
  private static final int RELEASED = 8;
  private static final int TERM = 12;
  private static final int BUDGET = 16;
  private static final int HEADER_BYTES = 64;
  private static final int STATE = 0;
  private static final int MESSAGE_LENGTH = 4;
  private static final int PROCESS_ID = 8;
  private static final int MESSAGE = 16;
  private static final int SLOT_BYTES = 4096;

  private final MappedByteBuffer mapping;
  private final UnsafeBuffer memory;
  private final int ownSlot;
  private boolean closed;

  private Board(MappedByteBuffer mapping, int ownSlot) {
    this.mapping = mapping;
    this.memory = new UnsafeBuffer(mapping);
    this.ownSlot = ownSlot;
  }

  /** Makes a blank board. */
  public static void create(HostDirectory directory, int slots) throws IOException {
    Files.write(directory.board(), new byte[HEADER_BYTES + slots * SLOT_BYTES]);
  }

  /** Maps a board for the process that writes in the given slot. */
  public static Board open(HostDirectory directory, int ownSlot) throws IOException {
    try (FileChannel file =
        FileChannel.open(directory.board(), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      return new Board(file.map(FileChannel.MapMode.READ_WRITE, 0, file.size()), ownSlot);
    }
  }

  /** Posts a failure, and returns whether it is the first. */
  public synchronized boolean fail(String message) {
    if (closed || memory.getIntVolatile(FAILED_SLOT) != 0) {
      return false;
    }
    byte[] text = message.getBytes(StandardCharsets.UTF_8);
    int length = Math.min(text.length, SLOT_BYTES - MESSAGE);
    memory.putBytes(at(ownSlot, MESSAGE), text, 0, length);
    memory.putInt(at(ownSlot, MESSAGE_LENGTH), length);
    return memory.compareAndSetInt(FAILED_SLOT, 0, ownSlot + 1);
  }

  /** The first failure posted, if any. */
  public synchronized @Nullable String failure() {
    int slot = read(FAILED_SLOT) - 1;
    return slot < 0
        ? null
        : memory.getStringWithoutLengthUtf8(at(slot, MESSAGE), read(at(slot, MESSAGE_LENGTH)));
  }

  /** Posts this process's state. */
  public void post(State state) {
    write(
        at(ownSlot, STATE),
        switch (state) {
          case STARTING -> 0;
          case JOINED -> 1;
          case LEFT -> 2;
        });
  }

  /** The state of a slot's rank. */
  public State stateOf(int slot) {
    return switch (read(at(slot, STATE))) {
      case 0 -> State.STARTING;
      case 1 -> State.JOINED;
      default -> State.LEFT;
    };
  }

  /** Says that a launcher's driver runs, with these buffers, for these processes. */
  public synchronized void ready(Budget budget, long[] processIds) {
    if (!closed) {
      for (int slot = 0; slot < processIds.length; slot++) {
        memory.putLong(at(slot, PROCESS_ID), processIds[slot]);
      }
      memory.putInt(TERM, budget.termBytes());
      memory.putLong(BUDGET, budget.spareBytesPerRank());
      write(READY, 1);
    }
  }

  /** What {@link #ready} posted, once it has. */
  public synchronized Optional<Budget> budget() {
    return read(READY) == 0
        ? Optional.empty()
        : Optional.of(new Budget(memory.getInt(TERM), memory.getLong(BUDGET)));
  }

  /** The process id that {@link #ready} posted. */
  public synchronized long processIdOf(int slot) {
    return closed ? 0 : memory.getLong(at(slot, PROCESS_ID));
  }

  /** Says that every rank of every host has left. */
  public void release() {
    write(RELEASED, 1);
  }

  /** Whether {@link #release} has been called. */
  public boolean isReleased() {
    return read(RELEASED) != 0;
  }

  private static int at(int slot, int field) {
    return HEADER_BYTES + slot * SLOT_BYTES + field;
  }

  private synchronized int read(int offset) {
    return closed ? 0 : memory.getIntVolatile(offset);
  }

  private synchronized void write(int offset, int value) {
    if (!closed) {
      memory.putIntVolatile(offset, value);
    }
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      IoUtil.unmap(mapping);
    }
  }
}
