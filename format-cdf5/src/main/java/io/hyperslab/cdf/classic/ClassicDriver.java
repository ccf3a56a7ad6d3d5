package io.hyperslab.cdf.classic;

import io.hyperslab.CorruptFileException;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.internal.arrays.format.Container;
import io.hyperslab.internal.arrays.format.Driver;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Schema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Creates and opens CDF-1, CDF-2 and CDF-5 files. */
public final class ClassicDriver implements Driver {
  /** Called by {@link java.util.ServiceLoader}. */
  public ClassicDriver() {}

  @Override
  public List<Format> formats() {
    return List.of(Cdf.V1, Cdf.V2, Cdf.V5);
  }

  @Override
  public Set<String> hintKeys() {
    return Spacing.KEYS;
  }

  @Override
  public boolean recognises(OpenFile file) throws IOException {
    byte[] signature = new byte[3];
    if (file.storage().sizeBytes() >= signature.length) {
      file.storage().readBytes(0, ByteBuffer.wrap(signature));
    }
    return Arrays.equals(signature, new byte[] {'C', 'D', 'F'});
  }

  @Override
  public Container create(OpenFile file, Format format, Schema schema) throws IOException {
    return Agreement.compute(
        file.ranks(),
        "create",
        () -> {
          var spacing = Spacing.of(file.hints());
          var header = new Header(Version.of(format));
          new HeaderAddition(header, file.fills()).apply(file.path(), schema);
          var contents = new ClassicState(header, Sections.NONE, 0);
          var publisher = new HeaderPublisher(file, spacing, contents, new byte[0]);
          contents.sections = publisher.arrange(spacing.dataStartBytes(header.sizeBytes()), 0);
          publisher.start();
          var editor = new ClassicEditor(file, spacing, contents, publisher);
          editor.addFixed(contents.sections, header.fixedVariables, 0);
          return new ClassicFile(file, spacing, contents, Optional.of(editor));
        });
  }

  @Override
  public Container open(OpenFile file) throws IOException {
    var spacing = Spacing.of(file.hints());
    CommittedHeader snapshot = CommittedHeader.take(file);
    ClassicState contents = snapshot.contents();
    if (!file.isWritable()) {
      return new ClassicFile(file, spacing, contents, Optional.empty());
    }
    if (snapshot.fileBytes < contents.lastValueEndBytes()) {
      throw new CorruptFileException(
          file.path(),
          snapshot.fileBytes,
          "the file is cut short: its data ends at byte %s, and writing would turn what is missing"
                  .formatted(contents.lastValueEndBytes())
              + " into zeros");
    }
    var publisher = new HeaderPublisher(file, spacing, contents, snapshot.bytes);
    if (snapshot.parsed.records() == HeaderParser.Parsed.STREAMING) {
      // Otherwise every record would count as committed as soon as the file reached its end.
      publisher.publishRecords(false);
    }
    if (snapshot.parsed.irregular()) {
      publisher.markStale();
    }
    long endBytes = publisher.endBytes();
    if (snapshot.fileBytes > endBytes) {
      file.storage().truncate(endBytes);
    } else if (snapshot.fileBytes < endBytes) {
      Agreement.onRoot(file.ranks(), "open", () -> file.storage().grow(endBytes));
    }
    var editor = new ClassicEditor(file, spacing, contents, publisher);
    return new ClassicFile(file, spacing, contents, Optional.of(editor));
  }
}
