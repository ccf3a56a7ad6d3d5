package io.hyperslab.cdf.classic;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.comm.Operator;
import io.hyperslab.internal.arrays.format.Access;
import io.hyperslab.internal.arrays.format.Editor;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Changes a classic file. The file always reaches the end of the last record that a rank knows of,
 * and past that end it holds only zeros.
 */
final class ClassicEditor implements Editor {

  private final OpenFile file;
  private final Spacing spacing;
  private final ClassicState contents;
  private final Header header;
  private final HeaderPublisher publisher;

  /** The record count when the ranks last met. */
  private long agreedRecords;

  ClassicEditor(OpenFile file, Spacing spacing, ClassicState contents, HeaderPublisher publisher) {
    this.file = file;
    this.spacing = spacing;
    this.contents = contents;
    this.header = contents.header;
    this.publisher = publisher;
    agreedRecords = contents.records;
  }

  @Override
  public void define(Schema schema) throws IOException {
    growTogether(0, List.of());
    int fixedCount = header.fixedVariables.size();
    int recordCount = header.recordVariables.size();
    var addition = new HeaderAddition(header, file.fills());
    try {
      addition.apply(file.path(), schema);
      publisher.markStale();
      if (!schema.variables().isEmpty()) {
        place(
            header.fixedVariables.subList(fixedCount, header.fixedVariables.size()),
            header.recordVariables.subList(recordCount, header.recordVariables.size()));
      }
    } catch (IOException | RuntimeException e) {
      addition.undo();
      throw e;
    }
  }

  /** Finds room for new variables, moving the old ones only if it must. */
  private void place(List<StoredVariable> addedFixed, List<StoredVariable> addedRecord)
      throws IOException {
    Sections old = contents.sections;
    long startBytes =
        old.isEmpty() ? spacing.dataStartBytes(publisher.headerBytes()) : old.fixedStartBytes();
    Sections next =
        publisher.arrange(startBytes, old.recordStrideBytes() == 0 ? 0 : old.recordStartBytes());
    boolean recordsMove =
        contents.records > 0
            && !header.recordVariables.isEmpty()
            && (!addedRecord.isEmpty() || next.recordStartBytes() != old.recordStartBytes());
    if (recordsMove || header.sizeBytes() > startBytes) {
      publisher.relocate(addedFixed, addedRecord);
      return;
    }
    long blankFromBytes = publisher.endBytes();
    Agreement.all(file.ranks(), "define", () -> addFixed(next, addedFixed, blankFromBytes));
    contents.sections = next;
  }

  /** Lengthens the file for a new layout, and fills this rank's share of new fixed variables. */
  void addFixed(Sections sections, List<StoredVariable> added, long blankFromBytes)
      throws IOException {
    if (file.ranks().rank() == 0) {
      file.storage().growAhead(sections.endBytes(contents.records));
    }
    var filler = new ClassicFiller(sections, file.fills());
    if (added.isEmpty()) {
      return;
    }
    long startBytes = sections.begin(added.getFirst());
    if (startBytes < blankFromBytes || filler.fillsAny(added)) {
      long endBytes = sections.fixedStartBytes() + sections.fixedBytes();
      var out = new SpanWriter(file.storage(), file.ranks(), startBytes, endBytes, false);
      filler.fixed(out, added, blankFromBytes);
      out.flush();
      file.storage().flushForPeers();
    }
  }

  @Override
  public void rename(Node node, String name) throws IOException {
    header.rename(header.stored(node.path()), checked(name));
    publisher.markStale();
  }

  @Override
  public void rename(Dimension dimension, String name) throws IOException {
    header.rename(Objects.requireNonNull(header.dimension(dimension.path())), checked(name));
    publisher.markStale();
  }

  @Override
  public void renameAttribute(Node owner, String oldName, String name) throws IOException {
    Map<String, ClassicAttribute> list = header.attributesOf(owner.path());
    Name next = checked(name);
    if (list.containsKey(next.text) || next.text.equals(HeaderEncoder.SPACER.text)) {
      throw new IllegalArgumentException("the attribute name " + next + " is taken");
    }
    header.rename(list, Name.normalize(oldName), next);
    publisher.markStale();
  }

  private Name checked(String text) throws UnsupportedFeatureException {
    Name name = Name.of(text);
    Optional<String> fault = name.fault();
    if (fault.isPresent()) {
      throw HeaderAddition.refusal(
          file.path(), header.version, "the name " + name + ": " + fault.get());
    }
    return name;
  }

  @Override
  public void extend(Variable variable, Shape shape) throws IOException {
    growTogether(header.stored(variable.path()).isRecord ? shape.length(0) : 0, List.of());
  }

  @Override
  public void write(List<Access> accesses, boolean collective) throws IOException {
    var transfers = new Transfers(header, contents.sections, accesses);
    if (collective) {
      growTogether(transfers.records(), accesses);
      file.storage().writeAll(transfers.list());
      return;
    }
    if (transfers.records() > contents.records) {
      growAlone(transfers.records(), accesses);
    }
    file.storage().write(transfers.list());
  }

  @Override
  public void writeValues(Variable variable, Region region, Values values) {
    throw new IllegalArgumentException("every classic type has a datatype, and so has " + variable);
  }

  private void growAlone(long records, List<Access> writes) throws IOException {
    if (file.ranks().size() == 1) {
      growTogether(records, writes);
      return;
    }
    if (new ClassicFiller(contents.sections, file.fills()).fillsAny(header.recordVariables)) {
      throw new IllegalStateException(
          file.path()
              + ": one rank cannot add records that are filled, since it might overwrite what"
              + " others wrote; write collectively, call extend first, or turn filling off");
    }
    requireRoomFor(records);
    file.storage().growAhead(contents.sections.endBytes(records));
    contents.records = records;
  }

  /** Gives every rank the most records that any has or needs, and fills the new ones. */
  private void growTogether(long needed, List<Access> writes) throws IOException {
    long mine = Math.max(needed, contents.records);
    long records = file.ranks().size() == 1 ? mine : file.ranks().allReduce(mine, Operator.MAX);
    if (records == agreedRecords) {
      return;
    }
    requireRoomFor(records);
    Agreement.all(file.ranks(), "add records", () -> addRecords(records, writes));
    agreedRecords = records;
    contents.records = records;
  }

  private void addRecords(long records, List<Access> writes) throws IOException {
    Sections sections = contents.sections;
    long endBytes = sections.endBytes(records);
    var filler = new ClassicFiller(sections, file.fills());
    if (filler.fillsAny(header.recordVariables)) {
      long startBytes = sections.endBytes(agreedRecords);
      var out = new SpanWriter(file.storage(), file.ranks(), startBytes, endBytes, false);
      ClassicFiller.Records added = filler.records(header.recordVariables);
      added.spare(writes, header);
      added.putAll(out);
      out.flush();
      file.storage().flushForPeers();
    }
    if (file.ranks().rank() == 0) {
      file.storage().growAhead(endBytes);
    }
  }

  private void requireRoomFor(long records) throws UnsupportedFeatureException {
    long limit = Math.min(header.version.maxRecords(), contents.sections.maxRecords());
    if (records > limit) {
      throw HeaderAddition.refusal(
          file.path(), header.version, records + " records: the limit is " + limit);
    }
  }

  @Override
  public void commit(boolean durable) throws IOException {
    growTogether(0, List.of());
    publisher.commit(durable);
  }

  @Override
  public void trim() throws IOException {
    file.storage().truncate(publisher.endBytes());
  }
}
