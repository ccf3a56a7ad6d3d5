package io.hyperslab.h5.journal;

import io.hyperslab.h5.disk.Limits;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.journal.Anchor.Span;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * One commit's rewrites. It holds the bytes that change, both old and new, so it can finish the
 * commit and also show a reader the one before. The checksum of the blocks, whole and as they end
 * up, tells whether the file is still the one that it was written for.
 *
 * <pre>
 * record = generation:8 previous:8 size:4 crc32c:4 block*
 * block  = stage:4 address:8 size:4 count:4 (offset:4 length:4 old new)*
 * </pre>
 */
final class CommitRecord {
  private static final int PREFIX_BYTES = 24;
  private static final int BLOCK_BYTES = 20;
  private static final int RUN_BYTES = 8;

  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Run(int offsetBytes, byte[] before, byte[] after) {}

  private record Block(int stage, long address, int sizeBytes, List<Run> runs) {}

  private final List<Block> blocks = new ArrayList<>();
  private final long generation;
  private final Span previous;
  private int bodyBytes = PREFIX_BYTES;
  private int checksum;

  CommitRecord(long generation, Span previous) {
    this.generation = generation;
    this.previous = previous;
  }

  Span previous() {
    return previous;
  }

  int sizeBytes() {
    return Sealed.OVERHEAD_BYTES + bodyBytes;
  }

  /** Adds the next rewrite, given the bytes that it replaces. */
  void add(Rewrite rewrite, byte[] old) {
    byte[] next = rewrite.bytes();
    int size = next.length;
    var runs = new ArrayList<Run>(2);
    int same;
    for (int end = 0; (same = Arrays.mismatch(old, end, size, next, end, size)) >= 0; ) {
      int start = end + same;
      end = start + 1;
      // A few equal bytes take less room than another run.
      for (int i = end; i < size && 2 * (i - end) <= RUN_BYTES; i++) {
        end = old[i] == next[i] ? end : i + 1;
      }
      runs.add(
          new Run(
              start, Arrays.copyOfRange(old, start, end), Arrays.copyOfRange(next, start, end)));
      bodyBytes = Math.addExact(bodyBytes, RUN_BYTES + 2 * (end - start));
    }
    blocks.add(new Block(rewrite.stage(), rewrite.address(), size, runs));
    bodyBytes = Math.addExact(bodyBytes, BLOCK_BYTES);
  }

  /** Returns the stored form; {@code result} holds the blocks as they end up. */
  byte[] encode(long address, ByteRanges result) {
    ByteBuffer out = Sealed.RECORD.start(address, bodyBytes);
    previous.write(out.putLong(generation));
    out.putInt(checksumOf(result));
    for (Block block : blocks) {
      out.putInt(block.stage()).putLong(block.address()).putInt(block.sizeBytes());
      out.putInt(block.runs().size());
      for (Run run : block.runs()) {
        out.putInt(run.offsetBytes()).putInt(run.after().length).put(run.before()).put(run.after());
      }
    }
    return Sealed.finish(out);
  }

  /** Returns a commit's record, unless its space has been put to other use. */
  static @Nullable CommitRecord read(Source source, Span span, long generation) throws IOException {
    ByteBuffer in = Sealed.RECORD.read(source, span.address(), span.sizeBytes());
    if (in == null || in.remaining() < PREFIX_BYTES || in.getLong() != generation) {
      return null;
    }
    var record = new CommitRecord(generation, Span.read(in));
    record.checksum = in.getInt();
    try {
      for (long totalBytes = 0; in.hasRemaining(); ) {
        var block = new Block(in.getInt(), in.getLong(), in.getInt(), new ArrayList<>(2));
        totalBytes += block.sizeBytes();
        if (block.sizeBytes() < 0 || totalBytes > Limits.HEAP_BYTES || !readRuns(in, block)) {
          throw source.corrupt(span.address(), "the journal has a rewrite of an impossible size");
        }
        record.blocks.add(block);
      }
    } catch (BufferUnderflowException _) {
      throw source.corrupt(span.address(), "the journal ends within a rewrite");
    }
    return record;
  }

  private static boolean readRuns(ByteBuffer in, Block block) {
    for (int count = in.getInt(); count > 0; count--) {
      int offset = in.getInt();
      int length = in.getInt();
      if (offset < 0
          || length < 0
          || length > Math.min(in.remaining(), block.sizeBytes() - offset)) {
        return false;
      }
      var run = new Run(offset, new byte[length], new byte[length]);
      in.get(run.before()).get(run.after());
      block.runs().add(run);
    }
    return true;
  }

  /** Adds the bytes that this commit replaced, wherever {@code image} has none. */
  void undo(ByteRanges image) {
    for (Block block : blocks) {
      for (Run run : block.runs()) {
        image.putAbsent(block.address() + run.offsetBytes(), run.before());
      }
    }
  }

  /** Returns what the file holds in the blocks, or null if it is too short for them. */
  @Nullable ByteRanges fetch(Source source) throws IOException {
    var image = new ByteRanges();
    for (Block block : blocks) {
      if (source.available(block.address(), block.sizeBytes()) < block.sizeBytes()) {
        return null;
      }
      image.putAbsent(
          block.address(), source.readBytes(block.address(), block.sizeBytes(), "a header"));
    }
    return image;
  }

  /**
   * Finishes the commit in an image of the blocks, and tells whether each of their bytes was one
   * that an interrupted commit could have left.
   */
  boolean redo(ByteRanges image) {
    for (Block block : blocks) {
      byte[] bytes = bytesOf(block, image);
      for (Run run : block.runs()) {
        for (int i = 0, at = run.offsetBytes(); i < run.after().length; i++, at++) {
          bytes[at] = bytes[at] == run.before()[i] ? run.after()[i] : bytes[at];
        }
      }
      image.put(block.address(), bytes);
    }
    return checksumOf(image) == checksum;
  }

  /**
   * Returns the rewrites that remain, given an image of the blocks that matches. They start with
   * the stage that was cut short: to repeat an earlier one could undo a part of a later.
   */
  List<Rewrite> remaining(ByteRanges image) {
    var expected = new ByteRanges();
    undo(expected);
    expected.putAbsent(image);
    var rewrites = new ArrayList<Rewrite>();
    boolean found = false;
    for (int next = 0; next < blocks.size(); ) {
      var finished = new ByteRanges();
      finished.putAbsent(image);
      if (!found) {
        rewrites.clear();
      }
      int stage = blocks.get(next).stage();
      for (; next < blocks.size() && blocks.get(next).stage() == stage; next++) {
        Block block = blocks.get(next);
        for (Run run : block.runs()) {
          expected.put(block.address() + run.offsetBytes(), run.after());
          finished.put(block.address() + run.offsetBytes(), run.after());
        }
        rewrites.add(new Rewrite(stage, block.address(), bytesOf(block, expected)));
      }
      found |= checksumOf(finished) == checksumOf(expected);
    }
    // No disk that keeps its flushes leaves a mix of stages, but the commit can still be finished.
    for (int i = 0; !found && i < blocks.size(); i++) {
      rewrites.add(new Rewrite(0, blocks.get(i).address(), bytesOf(blocks.get(i), expected)));
    }
    return rewrites;
  }

  private int checksumOf(ByteRanges image) {
    var crc = new CRC32C();
    for (Block block : blocks) {
      crc.update(bytesOf(block, image));
    }
    return (int) crc.getValue();
  }

  private static byte[] bytesOf(Block block, ByteRanges image) {
    byte[] bytes = new byte[block.sizeBytes()];
    image.copyTo(block.address(), bytes);
    return bytes;
  }
}
