package io.hyperslab.internal.storage;

import io.hyperslab.CorruptFileException;
import io.hyperslab.HyperslabException;
import io.hyperslab.source.ByteSource;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;

/** A {@link ByteSource} as formats read it. This class serves those whose reads are cheap. */
public sealed class SourceBytes implements FileBytes, Closeable permits MemoryBytes, RemoteBytes {
  private static final int GAP_BYTES = 16 << 10;
  private static final int STEP_BYTES = 256 << 10;

  final ByteSource source;
  final Path name;

  /** Takes over a source, which messages call by {@code name}. */
  public SourceBytes(ByteSource source, Path name) {
    this.source = source;
    this.name = name;
  }

  @Override
  public long sizeBytes() throws IOException {
    return source.sizeBytes();
  }

  @Override
  public void readBytes(long offsetBytes, ByteBuffer target) throws IOException {
    requirePresent(Storage.requireRange(offsetBytes, target.remaining()));
    // A channel copies a heap buffer through a direct one of the same size, and keeps that.
    for (long at = offsetBytes; target.hasRemaining(); at += STEP_BYTES) {
      int stepBytes = Math.min(STEP_BYTES, target.remaining());
      fill(at, target.slice(target.position(), stepBytes));
      target.position(target.position() + stepBytes);
    }
  }

  @Override
  public void read(List<Transfer> transfers) throws IOException {
    Sweep sweep = sweep(transfers);
    byte[] stage = new byte[0];
    for (Gather next; (next = Gather.next(sweep, GAP_BYTES, STEP_BYTES)) != null; ) {
      int sizeBytes = (int) next.range().sizeBytes();
      stage = stage.length < sizeBytes ? new byte[sizeBytes] : stage;
      fill(next.range().startBytes(), ByteBuffer.wrap(stage, 0, sizeBytes));
      next.deliver(stage);
    }
  }

  /** Returns the transfers in the file's order, once they are known to lie within it. */
  final Sweep sweep(List<Transfer> transfers) throws IOException {
    requirePresent(transfers);
    return new Sweep(Sweep.sorted(transfers));
  }

  /** Reads once from the source, and holds it to its contract. */
  final void fill(long offsetBytes, ByteBuffer target) throws IOException {
    int wantedBytes = target.remaining();
    source.read(offsetBytes, target);
    if (target.hasRemaining()) {
      throw new HyperslabException(
          "%s: its source gave %s of the %s bytes at byte %s"
              .formatted(name, wantedBytes - target.remaining(), wantedBytes, offsetBytes));
    }
  }

  final void requirePresent(List<Transfer> transfers) throws IOException {
    long endBytes = 0;
    for (Transfer transfer : transfers) {
      endBytes = Math.max(endBytes, transfer.endBytes);
    }
    requirePresent(endBytes);
  }

  final void requirePresent(long endBytes) throws IOException {
    long sizeBytes = sizeBytes();
    if (endBytes > sizeBytes) {
      throw new CorruptFileException(
          name,
          sizeBytes,
          "the file is cut short: it ends here, but the data runs to byte " + endBytes);
    }
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
