package io.hyperslab.internal.source;

import io.hyperslab.HyperslabException;
import io.hyperslab.source.ByteSource;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;

/** A channel, at whose one position threads take turns. */
public record ChannelSource(String name, SeekableByteChannel channel) implements ByteSource {
  @Override
  public synchronized long sizeBytes() throws IOException {
    return channel.size();
  }

  @Override
  public synchronized void read(long offsetBytes, ByteBuffer target) throws IOException {
    // A pending interrupt would close the channel for every thread.
    boolean interrupted = Thread.interrupted();
    try {
      channel.position(offsetBytes);
      while (target.hasRemaining()) {
        if (channel.read(target) <= 0) {
          throw new HyperslabException(
              "%s: the channel gives nothing at byte %s, though its size is %s"
                  .formatted(name, channel.position(), channel.size()));
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
