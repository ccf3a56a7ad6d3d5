package io.hyperslab.internal.source;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.hyperslab.HyperslabException;
import io.hyperslab.internal.ranks.vote.Causes;
import io.hyperslab.internal.storage.CallingThread;
import io.hyperslab.internal.storage.Futures;
import io.hyperslab.source.ByteSource;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Files;
import java.util.Set;

/** A temporary copy of bytes that come only in order. No interrupt closes it. */
final class TemporaryCopy implements ByteSource {
  private final String name;
  private final AsynchronousFileChannel file;
  private volatile long sizeBytes;

  TemporaryCopy(String name) throws IOException {
    this.name = name;
    file =
        AsynchronousFileChannel.open(
            Files.createTempFile("hyperslab-", ".copy"),
            Set.of(READ, WRITE, DELETE_ON_CLOSE),
            CallingThread.ifAllowed());
  }

  synchronized void append(ByteBuffer bytes) throws HyperslabException {
    try {
      while (bytes.hasRemaining()) {
        sizeBytes += Futures.await(file.write(bytes, sizeBytes));
      }
    } catch (IOException e) {
      throw new HyperslabException(
          "%s: cannot keep a copy in the temporary folder: %s".formatted(name, Causes.describe(e)),
          e);
    }
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public long sizeBytes() {
    return sizeBytes;
  }

  @Override
  public void read(long offsetBytes, ByteBuffer target) throws IOException {
    for (long origin = offsetBytes - target.position(); target.hasRemaining(); ) {
      if (Futures.await(file.read(target, origin + target.position())) < 0) {
        throw new EOFException(name + ": its temporary copy is cut short");
      }
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
