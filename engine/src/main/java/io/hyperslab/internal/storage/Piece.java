package io.hyperslab.internal.storage;

import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.RunVisitor;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * A stretch of a transfer's packed stream whose bytes lie in the file in ascending order, so that
 * any range of the file is one range of the stream. Most transfers are a single piece.
 *
 * @param sequence the place in the call; where pieces overlap, the later one is written last
 * @param fromByte where the piece starts in the packed stream
 * @param startBytes where it starts in the file
 * @param runs the number of contiguous runs in the file, or somewhat more
 */
record Piece(
    Transfer transfer,
    int sequence,
    long fromByte,
    long sizeBytes,
    long startBytes,
    long endBytes,
    long runs) {

  static final Comparator<Piece> BY_START = Comparator.comparingLong(Piece::startBytes);

  /** Splits transfers into pieces, sorted by their start in the file. */
  static List<Piece> of(List<Transfer> transfers) {
    List<Piece> pieces = new ArrayList<>(transfers.size());
    for (Transfer transfer : transfers) {
      Datatype layout = transfer.layout();
      long sizeBytes = transfer.memory().sizeBytes();
      if (sizeBytes == 0) {
        continue;
      }
      if (layout.isAscending()) {
        pieces.add(ascending(transfer, pieces.size()));
      } else {
        Splitter splitter = new Splitter(transfer, pieces);
        layout.forEachRun(1, transfer.skipBytes(), sizeBytes, splitter);
        splitter.finishPiece();
      }
    }
    pieces.sort(BY_START);
    return pieces;
  }

  private static Piece ascending(Transfer transfer, int sequence) {
    Datatype layout = transfer.layout();
    long from = transfer.skipBytes();
    long sizeBytes = transfer.memory().sizeBytes();
    long start = transfer.offsetBytes() + layout.trueLowerBoundBytes();
    long end = start + layout.trueExtentBytes();
    long runs = layout.runCount();
    if (sizeBytes < layout.sizeBytes()) {
      start = transfer.offsetOf(from);
      end = transfer.offsetOf(from + sizeBytes - 1) + 1;
      runs = Math.ceilDiv(sizeBytes, Math.max(1, layout.sizeBytes() / runs));
    }
    return new Piece(
        transfer, sequence, from, sizeBytes, start, end, end - start == sizeBytes ? 1 : runs);
  }

  long toByte() {
    return fromByte + sizeBytes;
  }

  boolean isRun() {
    return endBytes - startBytes == sizeBytes;
  }

  /** Returns where a byte of the packed stream lies in the file. */
  long offsetOf(long packedByte) {
    if (isRun()) {
      return startBytes + packedByte - fromByte;
    }
    return transfer.offsetOf(packedByte);
  }

  /** Returns the first packed byte at or past a file offset. */
  long firstByteFrom(long offsetBytes) {
    if (isRun() || offsetBytes >= endBytes) {
      return fromByte + Math.clamp(offsetBytes - startBytes, 0, sizeBytes);
    }
    return fromByte
        + transfer.layout().bytesBelow(offsetBytes - transfer.offsetBytes(), fromByte, sizeBytes);
  }

  /** Returns how many bytes from a packed byte on are contiguous in the file, up to a limit. */
  long runBytesFrom(long packedByte, long limitBytes) {
    return isRun()
        ? limitBytes
        : RunLengths.runBytesFrom(transfer.layout(), packedByte, limitBytes);
  }

  long firstRunEndBytes() {
    return startBytes + runBytesFrom(fromByte, sizeBytes);
  }

  /** Copies part of the packed stream between memory and a buffer of file bytes. */
  void move(boolean writing, long packedByte, MemorySegment buffer, long at, long lengthBytes) {
    long from = packedByte - transfer.skipBytes();
    if (writing) {
      transfer.memory().pack(from, buffer, at, lengthBytes, transfer.fileOrder());
    } else {
      transfer.memory().unpack(from, buffer, at, lengthBytes, transfer.fileOrder());
    }
  }

  /** Starts a new piece wherever a layout steps back. */
  private static final class Splitter implements RunVisitor {
    private final Transfer transfer;
    private final List<Piece> pieces;
    private long fromByte;
    private long sizeBytes;
    private long startBytes;
    private long endBytes;
    private long runs;

    Splitter(Transfer transfer, List<Piece> pieces) {
      this.transfer = transfer;
      this.pieces = pieces;
      this.fromByte = transfer.skipBytes();
    }

    @Override
    public void visit(long offsetBytes, long lengthBytes) {
      long at = transfer.offsetBytes() + offsetBytes;
      if (runs > 0 && at < endBytes) {
        finishPiece();
      }
      startBytes = runs++ == 0 ? at : startBytes;
      endBytes = at + lengthBytes;
      sizeBytes += lengthBytes;
    }

    void finishPiece() {
      pieces.add(
          new Piece(transfer, pieces.size(), fromByte, sizeBytes, startBytes, endBytes, runs));
      fromByte += sizeBytes;
      sizeBytes = 0;
      runs = 0;
    }
  }
}
