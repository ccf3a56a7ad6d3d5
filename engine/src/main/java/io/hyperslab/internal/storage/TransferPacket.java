package io.hyperslab.internal.storage;

import static java.util.Objects.requireNonNull;

import io.hyperslab.comm.Communicator;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.RunVisitor;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * A bounded part of some transfers on its way to or from the rank that assembles their range: where
 * the bytes lie in that range, and the bytes. All numbers are 32-bit and little-endian.
 *
 * <pre>
 * packet = wordCount dataBytes isLast 0 entry* data       (data starts on a cache line)
 * entry  = offset runBytes count strideBytes              evenly spaced runs
 *        | base cellBytes count -1 offset*                cells, each at base + offset
 * </pre>
 */
public final class TransferPacket implements RunVisitor {
  private static final ValueLayout.OfInt INT =
      ValueLayout.JAVA_INT.withOrder(ByteOrder.LITTLE_ENDIAN);
  private static final int ENTRY = 4;
  private static final int LISTED = -1;
  private static final int CACHE_LINE_BYTES = 64;

  private final MemorySegment memory;
  private final int maxDataBytes;
  private final int[] words;
  private int wordCount;
  private int dataBytes;
  private boolean isLast;

  /** What this rank described last, and what it has yet to. */
  private final List<Transfer> contents = new ArrayList<>();

  private final Deque<Transfer> waiting = new ArrayDeque<>();
  private long originBytes;
  private boolean full;

  /** Where the entry starts that further runs may join, or 0. */
  private int open;

  /** Makes room for packets of up to so much data. */
  public TransferPacket(Arena arena, int maxDataBytes) {
    this.maxDataBytes = maxDataBytes;
    words = new int[4 * ENTRY + maxDataBytes / 16];
    memory = arena.allocate(dataOffset(words.length) + maxDataBytes, CACHE_LINE_BYTES);
  }

  /** Sets the transfers that {@link #describeNext} works through, and where their range starts. */
  public void begin(List<Transfer> transfers, long rangeStartBytes) {
    waiting.clear();
    waiting.addAll(transfers);
    originBytes = rangeStartBytes;
  }

  /** Describes as much of the transfers as fits. */
  public void describeNext() {
    contents.clear();
    wordCount = ENTRY;
    dataBytes = 0;
    open = 0;
    full = false;
    while (!waiting.isEmpty() && !full && dataBytes < maxDataBytes) {
      Transfer next = waiting.remove();
      int before = dataBytes;
      if (next instanceof CellTransfer cells && cells.cellBytes() > maxDataBytes) {
        pushBack(cells, cells.cellBytes());
        waiting.push(cells.cell(0));
        continue;
      } else if (next instanceof CellTransfer cells) {
        list(cells);
      } else {
        ((StridedTransfer) next).forEachRun(Math.min(next.sizeBytes, maxDataBytes - before), this);
      }
      if (dataBytes > before) {
        contents.add(next.slice(0, dataBytes - before));
      }
      pushBack(next, dataBytes - before);
    }
    isLast = waiting.isEmpty();
    words[0] = wordCount;
    words[1] = dataBytes;
    words[2] = isLast ? 1 : 0;
    MemorySegment.copy(words, 0, memory, INT, 0, wordCount);
  }

  private void pushBack(Transfer transfer, long doneBytes) {
    Transfer rest = transfer.after(doneBytes);
    if (rest != null) {
      waiting.push(rest);
    }
  }

  private void list(CellTransfer cells) {
    int cellBytes = cells.cellBytes();
    int room = Math.min(words.length - wordCount - ENTRY, (maxDataBytes - dataBytes) / cellBytes);
    int count = (int) Math.min(cells.runs, room);
    full = count < cells.runs;
    if (count > 0) {
      CellSide file = cells.file();
      addEntry((int) (file.baseBytes() - originBytes), cellBytes, count, LISTED);
      System.arraycopy(requireNonNull(file.places()), file.first(), words, wordCount, count);
      wordCount += count;
      dataBytes += count * cellBytes;
      open = 0;
    }
  }

  @Override
  public void visit(long offsetBytes, long lengthBytes) {
    if (full) {
      return;
    }
    int at = (int) (offsetBytes - originBytes);
    int count = open == 0 ? 0 : words[open + 2];
    int distance = at - words[open];
    if (count == 1 && distance == words[open + 1]) {
      words[open + 1] += (int) lengthBytes;
    } else if (count == 1 && lengthBytes == words[open + 1] && distance > 0) {
      words[open + 3] = distance;
      words[open + 2]++;
    } else if (count > 1 && lengthBytes == words[open + 1] && distance == count * words[open + 3]) {
      words[open + 2]++;
    } else if (wordCount + ENTRY <= words.length) {
      open = wordCount;
      addEntry(at, (int) lengthBytes, 1, 0);
    } else {
      full = true;
      return;
    }
    dataBytes += (int) lengthBytes;
  }

  private void addEntry(int offsetBytes, int lengthBytes, int count, int strideBytes) {
    words[wordCount++] = offsetBytes;
    words[wordCount++] = lengthBytes;
    words[wordCount++] = count;
    words[wordCount++] = strideBytes;
  }

  /** Empties the packet and makes it the last. */
  public void cancel() {
    waiting.clear();
    describeNext();
  }

  /** Copies what this rank described between the caller's memory and the data. */
  public void moveMemory(boolean writing) {
    long at = dataOffset(wordCount);
    for (Transfer transfer : contents) {
      transfer.move(writing, memory, at);
      at += transfer.sizeBytes;
    }
  }

  /** Receives a peer's packet. */
  public void receive(Communicator ranks, int source, int tag) throws IOException {
    ranks.receive(Slab.of(memory), source, tag);
    wordCount = memory.get(INT, 0);
    MemorySegment.copy(memory, INT, 0, words, 0, wordCount);
    dataBytes = words[1];
    isLast = words[2] != 0;
  }

  /** Returns what a received packet asks for, as transfers between its data and its range. */
  public List<Transfer> transfers(long rangeStartBytes) {
    var transfers = new ArrayList<Transfer>();
    long packed = dataOffset(wordCount);
    ByteOrder order = ByteOrder.nativeOrder();
    for (int at = ENTRY; at < wordCount; at += ENTRY) {
      long start = rangeStartBytes + words[at];
      int length = words[at + 1];
      int count = words[at + 2];
      MemorySegment data = memory.asSlice(packed, (long) count * length);
      if (words[at + 3] == LISTED) {
        var file = new CellSide(MemorySegment.NULL, start, words, at + ENTRY, 1, order, false);
        var cells = CellSide.inOrder(data, 0, length, order);
        transfers.add(
            new CellTransfer(
                file,
                cells,
                length == Long.BYTES
                    ? Primitive.INT64
                    : length == Integer.BYTES ? Primitive.INT32 : Primitive.BYTE,
                length,
                count));
        at += count;
      } else {
        Datatype runs = Datatype.hvector(count, length, words[at + 3], Primitive.BYTE);
        transfers.add(StridedTransfer.between(start, runs, 0, Slab.of(data), order));
      }
      packed += data.byteSize();
    }
    return transfers;
  }

  /** Tells whether no packet follows this one. */
  public boolean isLast() {
    return isLast;
  }

  /** Returns the description, and if wanted the data. */
  public Slab message(boolean withData) {
    return Slab.of(memory.asSlice(0, dataOffset(wordCount) + (withData ? dataBytes : 0)));
  }

  Slab data() {
    return Slab.of(memory.asSlice(dataOffset(wordCount), dataBytes));
  }

  private static long dataOffset(int wordCount) {
    return Sweep.boundaryAfter((long) wordCount * Integer.BYTES, CACHE_LINE_BYTES);
  }
}
