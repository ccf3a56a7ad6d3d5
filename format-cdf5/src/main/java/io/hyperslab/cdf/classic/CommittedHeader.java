package io.hyperslab.cdf.classic;

import io.hyperslab.CorruptFileException;
import io.hyperslab.HyperslabException;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.arrays.format.Stages;
import io.hyperslab.internal.storage.FileBytes;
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

  /** Plans to read the header on rank 0, and to share it. */
  static void take(OpenFile file, Stages stages, Stages.Receiver<CommittedHeader> receiver) {
    var taken = new ArrayList<CommittedHeader>(1);
    stages.fromRoot(
        () -> {
          CommittedHeader header = read(file.path(), file.source());
          taken.add(header);
          return ByteBuffer.allocate(header.bytes.length + Long.BYTES)
              .put(header.bytes)
              .putLong(header.fileBytes)
              .array();
        },
        news ->
            stages.onEachRank(() -> {
              if (taken.isEmpty()) {
                taken.add(parse(file.path(), news));
              }
            }));
    stages.then(() -> receiver.accept(taken.getFirst()));
  }

  private static CommittedHeader parse(Path path, byte[] news) throws IOException {
    byte[] bytes = Arrays.copyOf(news, news.length - Long.BYTES);
    return new CommittedHeader(
        HeaderParser.parse(HeaderInput.of(path, bytes)),
        bytes,
        ByteBuffer.wrap(news).getLong(bytes.length));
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
  private static CommittedHeader read(Path path, FileBytes source) throws IOException {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      var in = new HeaderInput(path, source.sizeBytes(), source::readBytes);
      try {
        HeaderParser.Parsed parsed = HeaderParser.parse(in);
        byte[] bytes = in.consumed();
        byte[] again = start(source, bytes.length);
        if (haveSameDefinitions(bytes, again, parsed.header().version)) {
          // Only the second count was read between two sightings of these definitions.
          parsed =
              Arrays.equals(bytes, again)
                  ? parsed
                  : HeaderParser.parse(HeaderInput.of(path, again));
          return new CommittedHeader(parsed, again, source.sizeBytes());
        }
      } catch (CorruptFileException e) {
        if (source.sizeBytes() == in.fileBytes
            && Arrays.equals(in.consumed(), start(source, in.position()))) {
          throw e;
        }
      }
    }
    throw new HyperslabException(path + ": another program keeps changing the header");
  }

  private static byte[] start(FileBytes source, int lengthBytes) throws IOException {
    byte[] bytes = new byte[lengthBytes];
    source.readBytes(0, ByteBuffer.wrap(bytes));
    return bytes;
  }

  /** A busy writer changes the record count all the time, so only the rest need stand still. */
  private static boolean haveSameDefinitions(byte[] one, byte[] other, Version version) {
    int rest = Header.RECORD_COUNT_AT + version.countBytes();
    return Arrays.equals(one, rest, one.length, other, rest, other.length);
  }
}
