package io.hyperslab.cdf.classic;

import io.hyperslab.CorruptFileException;
import io.hyperslab.HyperslabException;
import io.hyperslab.comm.Communicator;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.internal.storage.Storage;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;

/** The header of one commit, the same on every rank, even while another program commits. */
final class CommittedHeader {
  private static final int ATTEMPTS = 100;

  final HeaderParser.Parsed parsed;

  /** The header's bytes in the file. */
  final byte[] bytes;

  /** The file's length, no earlier than the header was read. */
  final long fileBytes;

  private CommittedHeader(HeaderParser.Parsed parsed, byte[] bytes, long fileBytes) {
    this.parsed = parsed;
    this.bytes = bytes;
    this.fileBytes = fileBytes;
  }

  /** Reads the header on rank 0 and shares it. Collective. */
  static CommittedHeader take(OpenFile file) throws IOException {
    Communicator ranks = file.ranks();
    var mine = new ArrayList<CommittedHeader>(1);
    Agreement.onRoot(ranks, "read the header", () -> mine.add(read(file.path(), file.storage())));
    if (ranks.size() == 1) {
      return mine.getFirst();
    }
    byte[] bytes = ranks.broadcast(mine.isEmpty() ? new byte[0] : mine.getFirst().bytes, 0);
    long[] fileBytes = {mine.isEmpty() ? 0 : mine.getFirst().fileBytes};
    ranks.broadcast(Slab.of(fileBytes), 0);
    return Agreement.compute(
        ranks,
        "parse the header",
        () ->
            mine.isEmpty()
                ? new CommittedHeader(
                    HeaderParser.parse(HeaderInput.of(file.path(), bytes)), bytes, fileBytes[0])
                : mine.getFirst());
  }

  ClassicState contents() {
    return new ClassicState(parsed.header(), parsed.sections(), records());
  }

  /** Returns the record count; a streamed file leaves it to be worked out from its length. */
  private long records() {
    if (parsed.records() != HeaderParser.Parsed.STREAMING) {
      return parsed.records();
    }
    Sections sections = parsed.sections();
    long recordsBytes = Math.max(0, fileBytes - sections.recordStartBytes());
    return sections.recordStrideBytes() == 0 ? 0 : recordsBytes / sections.recordStrideBytes();
  }

  // A read that overlaps a write may mix two headers, so only bytes seen twice are believed.
  private static CommittedHeader read(Path path, Storage storage) throws IOException {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      var in = new HeaderInput(path, storage.sizeBytes(), storage::readBytes);
      try {
        HeaderParser.Parsed parsed = HeaderParser.parse(in);
        byte[] bytes = in.consumed();
        if (stillHolds(storage, bytes, parsed.header().version)) {
          return new CommittedHeader(parsed, bytes, storage.sizeBytes());
        }
      } catch (CorruptFileException e) {
        if (storage.sizeBytes() == in.fileBytes
            && Arrays.equals(in.consumed(), start(storage, in.position()))) {
          throw e;
        }
      }
    }
    throw new HyperslabException(path + ": another program keeps changing the header");
  }

  private static byte[] start(Storage storage, int lengthBytes) throws IOException {
    byte[] bytes = new byte[lengthBytes];
    storage.readBytes(0, ByteBuffer.wrap(bytes));
    return bytes;
  }

  /**
   * A record count that has since risen is still good, and a busy writer raises it all the time.
   */
  private static boolean stillHolds(Storage storage, byte[] bytes, Version version)
      throws IOException {
    byte[] now = start(storage, bytes.length);
    int rest = Header.RECORD_COUNT_AT + version.countBytes();
    return Arrays.compareUnsigned(bytes, 0, rest, now, 0, rest) <= 0
        && Arrays.equals(bytes, rest, bytes.length, now, rest, now.length);
  }
}
