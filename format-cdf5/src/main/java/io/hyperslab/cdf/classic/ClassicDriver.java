package io.hyperslab.cdf.classic;

import io.hyperslab.CorruptFileException;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.internal.arrays.format.Container;
import io.hyperslab.internal.arrays.format.Driver;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.arrays.format.Stages;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Schema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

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
    if (file.source().sizeBytes() >= signature.length) {
      file.source().readBytes(0, ByteBuffer.wrap(signature));
    }
    return Arrays.equals(signature, new byte[] {'C', 'D', 'F'});
  }

  @Override
  public Container create(OpenFile file, Format format, Schema schema, Stages stages)
      throws IOException {
    var spacing = Spacing.of(file.hints());
    var header = new Header(Version.of(format));
    new HeaderAddition(header, file.fills()).apply(file.path(), schema);
    var contents = new ClassicState(header, Sections.NONE, 0);
    var publisher = new HeaderPublisher(file, spacing, contents, new byte[0]);
    contents.sections = publisher.arrange(spacing.dataStartBytes(header.sizeBytes()), 0);
    var editor = new ClassicEditor(file, spacing, contents, publisher);
    editor.addFixed(contents.sections, header.fixedVariables, 0, stages);
    publisher.start(stages);
    return new ClassicFile(file, spacing, contents, Optional.of(editor));
  }

  @Override
  public Supplier<Container> open(OpenFile file, Stages stages) {
    var opened = new ArrayList<Container>(1);
    CommittedHeader.take(file, stages, header -> opened.add(open(file, header, stages)));
    return opened::getFirst;
  }

  private static Container open(OpenFile file, CommittedHeader snapshot, Stages stages)
      throws IOException {
    var spacing = Spacing.of(file.hints());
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
      publisher.publishRecords(false, stages);
    }
    if (snapshot.parsed.irregular()) {
      // Other libraries do not know the count that a spacer may hold.
      publisher.publishRecords(false, stages);
      publisher.markStale();
    }
    long endBytes = publisher.endBytes();
    if (snapshot.fileBytes != endBytes) {
      stages.truncate(endBytes);
    }
    var editor = new ClassicEditor(file, spacing, contents, publisher);
    return new ClassicFile(file, spacing, contents, Optional.of(editor));
  }
}
