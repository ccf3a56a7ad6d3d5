package io.hyperslab.cdf.classic;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.arrays.format.Stages;
import io.hyperslab.internal.storage.ByteStore;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the header in the file valid and behind the data: it points only at what is complete.
 * Methods plan stages, unless marked local.
 */
final class HeaderPublisher {
  private final OpenFile file;
  private final Spacing spacing;
  private final ClassicState contents;
  private final Header header;
  private byte[] published;
  private long publishedRecords;
  private boolean stale;

  HeaderPublisher(OpenFile file, Spacing spacing, ClassicState contents, byte[] published) {
    this.file = file;
    this.spacing = spacing;
    this.contents = contents;
    this.header = contents.header;
    this.published = published;
    publishedRecords = contents.records;
  }

  /** Notes that the definitions differ from the file's. Local. */
  void markStale() {
    stale = true;
  }

  /** Returns how much of the file the old and the new header need. Local. */
  long headerBytes() {
    return Math.max(header.sizeBytes(), published.length);
  }

  /** Returns the file's exact length. Local. */
  long endBytes() {
    return Math.max(published.length, contents.sections.dataEndBytes(contents.records));
  }

  /** Publishes the definitions and the record count, on which the ranks have agreed, as one. */
  void commit(boolean durable, Stages stages) throws IOException {
    boolean shrinks = holdsCutRecords();
    if (stale) {
      publishDefinitions(durable, stages);
    } else if (contents.records != publishedRecords) {
      publishRecords(durable, stages);
    }
    if (shrinks) {
      stages.then(() -> stages.truncate(endBytes()));
    }
  }

  /** Drops the records from this one on. Those that are committed keep their bytes for now. */
  void cut(long records, Stages stages) {
    if (records < contents.records) {
      contents.records = records;
      long keptBytes = contents.sections.dataEndBytes(Math.max(records, publishedRecords));
      stages.truncate(Math.max(published.length, keptBytes));
    }
  }

  /** Tells whether the last commit has records, since cut, that must not be overwritten. Local. */
  boolean holdsCutRecords() {
    return contents.records < publishedRecords;
  }

  void publishRecords(boolean durable, Stages stages) {
    ByteBuffer count = HeaderEncoder.recordCount(header.version, contents.records);
    write(
        List.of(new HeaderSwap.Patch(Header.RECORD_COUNT_AT, count.duplicate())), durable, stages);
    stages.then(() -> {
      count.get(published, Header.RECORD_COUNT_AT, count.remaining());
      publishedRecords = contents.records;
    });
  }

  private void publishDefinitions(boolean durable, Stages stages) throws IOException {
    byte[] next = HeaderEncoder.encode(header, contents.sections, contents.records);
    Optional<List<HeaderSwap.Patch>> patches =
        HeaderSwap.plan(published, next, header, contents.sections, contents.records, durable);
    if (patches.isEmpty()) {
      relocate(List.of(), List.of(), null, stages);
      return;
    }
    write(patches.get(), durable, stages);
    stages.then(() -> {
      published = next;
      publishedRecords = contents.records;
      stale = false;
    });
  }

  private void write(List<HeaderSwap.Patch> patches, boolean durable, Stages stages) {
    stages.onRoot(() -> {
      ByteStore store = file.store();
      if (store.sizeBytes() < endBytes()) {
        store.grow(endBytes());
        if (durable) {
          store.force();
        }
      }
      for (HeaderSwap.Patch patch : patches) {
        store.writeBytes(patch.offsetBytes(), patch.bytes());
        if (durable) {
          store.force();
        }
      }
    });
  }

  /** Writes the first header of a file that has no name yet. */
  void start(Stages stages) {
    published = HeaderEncoder.encode(header, contents.sections, 0);
    write(List.of(new HeaderSwap.Patch(0, ByteBuffer.wrap(published))), false, stages);
  }

  /** Lays the header's variables out within the format's limits. Local. */
  Sections arrange(long dataStartBytes, long leastRecordStartBytes)
      throws UnsupportedFeatureException {
    Sections sections;
    try {
      sections = spacing.arrange(header, dataStartBytes, leastRecordStartBytes);
    } catch (ArithmeticException overflow) {
      throw HeaderAddition.refusal(file.path(), header.version, "data that ends past 2^62 bytes");
    }
    if (Math.max(1, contents.records) > sections.maxRecords()) {
      throw HeaderAddition.refusal(file.path(), header.version, "records that end past 2^62 bytes");
    }
    for (List<StoredVariable> section : List.of(header.fixedVariables, header.recordVariables)) {
      if (!section.isEmpty()
          && sections.begin(section.getLast()) > header.version.maxOffsetBytes()) {
        throw HeaderAddition.refusal(
            file.path(),
            header.version,
            "variable %s: it would begin at byte %s, past the limit of %s (CDF-5 has no such limit)"
                .formatted(
                    section.getLast().name(),
                    sections.begin(section.getLast()),
                    header.version.maxOffsetBytes()));
      }
    }
    return sections;
  }

  /**
   * Moves to a copy of the file with the current definitions and records, and fresh room after the
   * header. The next commit gives it the file's name. The ranks have agreed on the record count.
   */
  void relocate(
      List<StoredVariable> addedFixed,
      List<StoredVariable> addedRecord,
      Header.@Nullable Removal removal,
      Stages stages)
      throws IOException {
    Sections from = contents.sections;
    long startBytes = Math.max(from.fixedStartBytes(), spacing.dataStartBytes(header.sizeBytes()));
    Sections to = arrange(startBytes, 0);
    long records = contents.records;
    byte[] next = HeaderEncoder.encode(header, to, records);
    long endBytes = Math.max(next.length, to.endBytes(records));
    stages.onRoot(() -> file.store().grow(from.dataEndBytes(records)));
    stages.rewrite(
        endBytes,
        (source, target) -> {
          var out = new SpanWriter(target, file, to.fixedStartBytes(), endBytes, true);
          var relocation = new Relocation(source, from, to, records, removal);
          var filler = new ClassicFiller(to, file.fills());
          relocation.fixed(out);
          filler.fixed(out, addedFixed, 0);
          relocation.records(out, filler.records(addedRecord));
          out.flush();
          if (file.rank() == 0) {
            target.writeBytes(0, ByteBuffer.wrap(next));
          }
        });
    stages.then(() -> {
      contents.sections = to;
      published = next;
      publishedRecords = records;
      stale = false;
    });
  }
}
