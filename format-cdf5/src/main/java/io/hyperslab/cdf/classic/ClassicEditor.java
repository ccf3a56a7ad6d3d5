package io.hyperslab.cdf.classic;

import static java.util.Objects.requireNonNull;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.internal.arrays.format.Editor;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.arrays.format.Stages;
import io.hyperslab.internal.arrays.format.TileMap;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Changes a classic file. Past the last record that a rank knows of, the file holds only zeros. */
final class ClassicEditor implements Editor {

  private final OpenFile file;
  private final Spacing spacing;
  private final ClassicState contents;
  private final Header header;
  private final HeaderPublisher publisher;

  ClassicEditor(OpenFile file, Spacing spacing, ClassicState contents, HeaderPublisher publisher) {
    this.file = file;
    this.spacing = spacing;
    this.contents = contents;
    this.header = contents.header;
    this.publisher = publisher;
  }

  @Override
  public void define(Schema schema, Stages stages) {
    stages.then(() -> {
      int fixedCount = header.fixedVariables.size();
      int recordCount = header.recordVariables.size();
      var addition = new HeaderAddition(header, file.fills());
      stages.onFailure(addition::undo);
      addition.apply(file.path(), schema);
      publisher.markStale();
      if (!schema.variables().isEmpty()) {
        place(
            header.fixedVariables.subList(fixedCount, header.fixedVariables.size()),
            header.recordVariables.subList(recordCount, header.recordVariables.size()),
            stages);
      }
    });
  }

  /** Finds room for new variables, moving the old ones only if it must. */
  private void place(
      List<StoredVariable> addedFixed, List<StoredVariable> addedRecord, Stages stages)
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
    if (recordsMove || publisher.holdsCutRecords() || header.sizeBytes() > startBytes) {
      publisher.relocate(addedFixed, addedRecord, null, stages);
      return;
    }
    addFixed(next, addedFixed, publisher.endBytes(), stages);
    stages.then(() -> contents.sections = next);
  }

  /** Plans to fill each rank's share of new fixed variables. */
  void addFixed(Sections sections, List<StoredVariable> added, long blankFromBytes, Stages stages) {
    var filler = new ClassicFiller(sections, file.fills());
    if (added.isEmpty()) {
      return;
    }
    long startBytes = sections.begin(added.getFirst());
    if (startBytes < blankFromBytes || filler.fillsAny(added)) {
      stages.onEachRank(() -> {
        long endBytes = sections.fixedStartBytes() + sections.fixedBytes();
        var out = new SpanWriter(file.store(), file, startBytes, endBytes, false);
        filler.fixed(out, added, blankFromBytes);
        out.flush();
      });
    }
  }

  @Override
  public void rename(Node node, String name, Stages stages) throws IOException {
    Name next = checked(name);
    change(() -> header.rename(header.stored(node.path()), next), stages);
  }

  @Override
  public void rename(Dimension dimension, String name, Stages stages) throws IOException {
    Name next = checked(name);
    change(() -> header.rename(requireNonNull(header.dimension(dimension.path())), next), stages);
  }

  @Override
  public void renameAttribute(Node owner, String oldName, String name, Stages stages)
      throws IOException {
    Map<String, ClassicAttribute> list = header.attributesOf(owner.path());
    Name next = checked(name);
    if (list.containsKey(next.text) || next.text.equals(HeaderEncoder.SPACER.text)) {
      throw new IllegalArgumentException("the attribute name " + next + " is taken");
    }
    change(() -> header.rename(list, Name.normalize(oldName), next), stages);
  }

  @Override
  public void deleteAttribute(Node owner, String name, Stages stages) {
    change(() -> header.set(header.attributesOf(owner.path()), name, null), stages);
  }

  /**
   * A gap in a record cannot be described, and a later variable must not lie where this one did.
   */
  @Override
  public void delete(Node node, Stages stages) {
    stages.then(() -> {
      Header.Removal removal = header.remove(header.stored(node.path()));
      stages.onFailure(() -> header.restore(removal));
      publisher.markStale();
      publisher.relocate(List.of(), List.of(), removal, stages);
    });
  }

  @Override
  public void truncate(Variable variable, Shape shape, Stages stages) {
    if (header.stored(variable.path()).isRecord) {
      publisher.cut(shape.length(0), stages);
    }
  }

  @Override
  public void truncate(Dimension dimension, long length, Stages stages) {
    publisher.cut(length, stages);
  }

  private void change(Runnable edit, Stages stages) {
    stages.then(() -> {
      edit.run();
      publisher.markStale();
    });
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
  public TileMap tilesToWrite(Variable variable) {
    return ClassicTiles.of(header.stored(variable.path()), contents);
  }

  @Override
  public void growAlone(Map<Variable, Shape> shapes) throws IOException {
    if (new ClassicFiller(contents.sections, file.fills()).fillsAny(header.recordVariables)) {
      throw new IllegalStateException(
          file.path()
              + ": one rank cannot add records that are filled, since it might overwrite what"
              + " others wrote; write collectively, call extend first, or turn filling off");
    }
    if (publisher.holdsCutRecords()) {
      throw new IllegalStateException(
          file.path() + ": one rank cannot add records where others were cut; commit first");
    }
    contents.records = recordsFor(shapes);
  }

  @Override
  public void grow(Map<Variable, Shape> shapes, Map<Variable, Region> coming, Stages stages)
      throws IOException {
    long records = recordsFor(shapes);
    if (records > contents.records && publisher.holdsCutRecords()) {
      publisher.relocate(List.of(), List.of(), null, stages);
      stages.then(() -> grow(shapes, coming, stages));
      return;
    }
    Sections sections = contents.sections;
    var filler = new ClassicFiller(sections, file.fills());
    if (records > contents.records && filler.fillsAny(header.recordVariables)) {
      stages.onEachRank(() -> {
        long startBytes = sections.endBytes(contents.records);
        var out = new SpanWriter(file.store(), file, startBytes, sections.endBytes(records), false);
        ClassicFiller.Records added = filler.records(header.recordVariables);
        added.spare(coming, header);
        added.putAll(out);
        out.flush();
      });
    }
    stages.then(() -> contents.records = records);
  }

  /** Returns the most records that the file has or that some shapes need. */
  private long recordsFor(Map<Variable, Shape> shapes) throws UnsupportedFeatureException {
    long records = contents.records;
    for (Map.Entry<Variable, Shape> each : shapes.entrySet()) {
      if (header.stored(each.getKey().path()).isRecord) {
        records = Math.max(records, each.getValue().length(0));
      }
    }
    requireRoomFor(records);
    return records;
  }

  private void requireRoomFor(long records) throws UnsupportedFeatureException {
    long limit = Math.min(header.version.maxRecords(), contents.sections.maxRecords());
    if (records > limit) {
      throw HeaderAddition.refusal(
          file.path(), header.version, records + " records: the limit is " + limit);
    }
  }

  @Override
  public long endBytes() {
    return publisher.endBytes();
  }

  @Override
  public void commit(boolean durable, Stages stages) throws IOException {
    publisher.commit(durable, stages);
  }

  @Override
  public void trim(Stages stages) {
    stages.truncate(publisher.endBytes());
  }
}
