package io.hyperslab.array;

import io.hyperslab.HyperslabException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.array.FileOptions.Choice;
import io.hyperslab.comm.Communicator;
import io.hyperslab.internal.ranks.vote.Vote;
import io.hyperslab.internal.source.RangedSource;
import io.hyperslab.internal.source.SegmentSource;
import io.hyperslab.internal.source.SourceName;
import io.hyperslab.internal.storage.MemoryBytes;
import io.hyperslab.internal.storage.RemoteBytes;
import io.hyperslab.internal.storage.SourceBytes;
import io.hyperslab.source.ByteSource;
import io.hyperslab.source.Location;
import io.hyperslab.source.SourceProvider;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A file that has no path, and so can only be read.
 *
 * @param address null if the caller handed in the source
 */
record OpenSource(Path name, SourceBytes bytes, @Nullable Location address) {
  /** Takes over a source, which a failure closes. */
  static OpenSource of(ByteSource source, @Nullable Location address, FileOptions options)
      throws IOException {
    try {
      Path name =
          address == null
              ? SourceName.of(source.name())
              : new SourceName(address.toString(), address.fileName());
      requireReadOnly(name, options);
      SourceBytes bytes;
      if (source instanceof SegmentSource memory) {
        bytes = new MemoryBytes(source, name, memory.bytes());
      } else if (source.isRemote()) {
        bytes = new RemoteBytes(source, name, options.remote().concurrency());
      } else {
        bytes = new SourceBytes(source, name);
      }
      return new OpenSource(name, bytes, address);
    } catch (IOException | RuntimeException e) {
      Cleanup.after(e, source);
      throw e;
    }
  }

  /** Opens an address on every rank, and requires that all find the same object. Collective. */
  static OpenSource at(Communicator ranks, Location address, FileOptions options)
      throws IOException {
    Vote vote = new Vote(ranks).begin("open");
    OpenSource opened = null;
    try {
      requireReadOnly(address, options);
      ByteSource source = SourceProvider.of(address.uri()).open(address.uri(), options.remote());
      opened = of(source, address, options);
      String version = source instanceof RangedSource ranged ? ranged.version() : "";
      vote.compare(Vote.hash(source.sizeBytes(), version));
    } catch (IOException | RuntimeException e) {
      vote.fail(e);
    }
    try {
      if (!vote.cast().isUnanimous()) {
        throw new HyperslabException(address + " changed while the ranks were opening it");
      }
      return Objects.requireNonNull(opened);
    } catch (IOException | RuntimeException e) {
      Cleanup.after(e, opened == null ? null : opened.bytes);
      throw e;
    }
  }

  private static void requireReadOnly(Object name, FileOptions options)
      throws UnsupportedFeatureException {
    if (options.has(Choice.WRITABLE)) {
      throw new UnsupportedFeatureException(
          name + " can only be read; to change it, copy it to a file on disk");
    }
  }
}
