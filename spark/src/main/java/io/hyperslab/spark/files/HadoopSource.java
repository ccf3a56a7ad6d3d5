package io.hyperslab.spark.files;

import io.hyperslab.source.ByteSource;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.util.functional.FutureIO;

/** A file of any Hadoop file system. A stream serves one read at a time, so there are several. */
final class HadoopSource implements ByteSource {
  private static final int MOST_STREAMS = 8;
  private static final int PIECE_BYTES = 4 << 20;

  private final FileSystem system;
  private final FileStatus status;
  private final Semaphore turns = new Semaphore(MOST_STREAMS);
  private final Queue<FSDataInputStream> idle = new ConcurrentLinkedQueue<>();

  HadoopSource(FileSystem system, FileStatus status) {
    this.system = system;
    this.status = status;
  }

  @Override
  public String name() {
    return status.getPath().toString();
  }

  @Override
  public long sizeBytes() {
    return status.getLen();
  }

  @Override
  public boolean isRemote() {
    return true;
  }

  @Override
  public void read(long offsetBytes, ByteBuffer target) throws IOException {
    turns.acquireUninterruptibly();
    try {
      FSDataInputStream kept = idle.poll();
      FSDataInputStream stream = kept == null ? open() : kept;
      try {
        read(stream, offsetBytes, target);
      } catch (IOException | RuntimeException e) {
        try (stream) {
          throw e;
        }
      }
      idle.add(stream);
    } finally {
      turns.release();
    }
  }

  private static void read(FSDataInputStream stream, long offsetBytes, ByteBuffer target)
      throws IOException {
    if (target.hasArray()) {
      stream.readFully(
          offsetBytes,
          target.array(),
          target.arrayOffset() + target.position(),
          target.remaining());
      target.position(target.limit());
      return;
    }
    byte[] piece = new byte[Math.min(PIECE_BYTES, target.remaining())];
    for (long at = offsetBytes; target.hasRemaining(); at += piece.length) {
      int count = Math.min(piece.length, target.remaining());
      stream.readFully(at, piece, 0, count);
      target.put(piece, 0, count);
    }
  }

  /** The engine reads ahead itself. With the status, S3A holds every read to one version. */
  private FSDataInputStream open() throws IOException {
    return FutureIO.awaitFuture(
        system
            .openFile(status.getPath())
            .withFileStatus(status)
            .opt("fs.option.openfile.read.policy", "random")
            .build());
  }

  @Override
  public void close() throws IOException {
    turns.acquireUninterruptibly(MOST_STREAMS);
    try {
      for (FSDataInputStream stream = idle.poll(); stream != null; stream = idle.poll()) {
        stream.close();
      }
    } finally {
      turns.release(MOST_STREAMS);
    }
  }
}
