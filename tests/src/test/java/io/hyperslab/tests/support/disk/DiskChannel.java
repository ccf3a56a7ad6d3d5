package io.hyperslab.tests.support.disk;

import io.hyperslab.tests.support.disk.SimulatedDisk.Kind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.CompletionHandler;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/** An open file of a {@link SimulatedDisk}. Flushes are recorded, and not made. */
final class DiskChannel extends AsynchronousFileChannel {
  private final SimulatedDisk disk;
  private final Path path;
  private final int file;
  private final AsynchronousFileChannel real;

  DiskChannel(SimulatedDisk disk, Path path, AsynchronousFileChannel real) throws IOException {
    this.disk = disk;
    this.path = path;
    this.real = real;
    file = disk.number(path);
  }

  @Override
  public Future<Integer> read(ByteBuffer target, long position) {
    return now(() -> {
      disk.announce(Kind.READ, path, position, target.remaining());
      return real.read(target, position).get();
    });
  }

  @Override
  public <A> void read(
      ByteBuffer target, long position, A attachment, CompletionHandler<Integer, ? super A> done) {
    throw new UnsupportedOperationException("callbacks");
  }

  @Override
  public Future<Integer> write(ByteBuffer source, long position) {
    return now(() -> {
      disk.announce(Kind.WRITE, path, position, source.remaining());
      synchronized (disk) {
        ByteBuffer copy = source.duplicate();
        byte[] written = new byte[real.write(source, position).get()];
        copy.get(written);
        disk.wrote(file, position, written);
        return written.length;
      }
    });
  }

  @Override
  public <A> void write(
      ByteBuffer source, long position, A attachment, CompletionHandler<Integer, ? super A> done) {
    throw new UnsupportedOperationException("callbacks");
  }

  private static <T> Future<T> now(Callable<T> call) {
    try {
      return CompletableFuture.completedFuture(call.call());
    } catch (Exception e) {
      return CompletableFuture.failedFuture(e instanceof ExecutionException ? e.getCause() : e);
    }
  }

  @Override
  public AsynchronousFileChannel truncate(long size) throws IOException {
    disk.announce(Kind.TRUNCATE, path, size, 0);
    real.truncate(size);
    disk.record(new SimulatedDisk.Truncate(file, size));
    return this;
  }

  @Override
  public void force(boolean metaData) throws IOException {
    disk.announce(Kind.FORCE, path, 0, 0);
    disk.record(new SimulatedDisk.Force(file));
  }

  @Override
  public long size() throws IOException {
    return real.size();
  }

  @Override
  public Future<FileLock> lock(long position, long size, boolean shared) {
    return real.lock(position, size, shared);
  }

  @Override
  public <A> void lock(
      long position,
      long size,
      boolean shared,
      A attachment,
      CompletionHandler<FileLock, ? super A> done) {
    real.lock(position, size, shared, attachment, done);
  }

  @Override
  public FileLock tryLock(long position, long size, boolean shared) throws IOException {
    return real.tryLock(position, size, shared);
  }

  @Override
  public boolean isOpen() {
    return real.isOpen();
  }

  @Override
  public void close() throws IOException {
    real.close();
  }
}
