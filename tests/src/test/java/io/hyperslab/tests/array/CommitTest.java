package io.hyperslab.tests.array;

import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.INT16;
import static io.hyperslab.tests.array.Sample.COUNT;
import static io.hyperslab.tests.array.Sample.LABEL;
import static io.hyperslab.tests.array.Sample.SCHEMA;
import static io.hyperslab.tests.array.Sample.SERIES;
import static io.hyperslab.tests.array.Sample.SMALL;
import static io.hyperslab.tests.array.Sample.TIME;
import static io.hyperslab.tests.array.Sample.records;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.CorruptFileException;
import io.hyperslab.RangeException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.Batch;
import io.hyperslab.array.FileOptions;
import io.hyperslab.array.Receipt;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.comm.Ranks;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.EachFormat;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommitTest {
  private static final double[] ROW = {1, 2, 3, 4, 5, 6};

  @TempDir Path folder;
  private Path path;

  @BeforeEach
  void namePath() {
    path = folder.resolve("log.nc");
  }

  private long committedRecords() throws IOException {
    try (ArrayFile file = ArrayFile.open(path)) {
      return file.recordCount();
    }
  }

  @EachFormat
  void loggerAppendsAcrossRuns(Format format) throws IOException {
    for (int run = 0; run < 3; run++) {
      try (ArrayFile file = ArrayFile.openOrCreate(path, format, SCHEMA)) {
        assertThat(file.recordCount()).isEqualTo(2 * run);
        file.append().set(SERIES, ROW).set(LABEL, "µ" + run).commit();
        file.append().set(LABEL, "gap").commit();
        file.writeLong(COUNT, run);
        file.define(Group.ROOT, Attribute.of("runs", run + 1));
      }
    }
    try (ArrayFile file = ArrayFile.open(path)) {
      assertThat(file.readStrings(LABEL)).containsExactly("µ0", "gap", "µ1", "gap", "µ2", "gap");
      assertThat(file.readDoubles(SERIES, records(4, 1))).isEqualTo(ROW);
      assertThat(file.readDoubles(SERIES, records(5, 1))).containsOnly(-9);
      assertThat(file.readLong(COUNT)).isEqualTo(2);
      assertThat(file.attribute(Group.ROOT, "runs").orElseThrow().numbers().getLong(0))
          .isEqualTo(3);
    }
  }

  @EachFormat
  void openOrCreateRefusesAnotherSchema(Format format) throws IOException {
    ArrayFile.create(path, format, SCHEMA).close();
    var other = Schema.builder();
    other.variable("count", FLOAT32);
    assertThatThrownBy(() -> ArrayFile.openOrCreate(path, format, other.build()))
        .hasMessageContaining("holds INT32 /count[] where the schema has FLOAT32 /count[]");
  }

  @EachFormat
  void readerSeesOnlyCommitsAndFollowsThem(Format format) throws IOException {
    try (ArrayFile writer = ArrayFile.create(path, format, SCHEMA);
        ArrayFile reader = ArrayFile.open(path)) {
      writer.write(SERIES, records(0, 1), ROW);
      reader.refresh();
      assertThat(reader.recordCount()).isZero();
      writer.sync();
      reader.refresh();
      assertThat(reader.readDoubles(SERIES)).isEqualTo(ROW);
    }
  }

  @EachFormat
  void abortKeepsTheLastCommit(Format format) throws IOException {
    try (ArrayFile file = ArrayFile.create(path, format, SCHEMA)) {
      file.append().set(SERIES, ROW).commit();
      file.write(SERIES, records(1, 1), ROW);
      file.abort();
    }
    assertThat(committedRecords()).isOne();
  }

  @EachFormat
  void closeAfterAFailureSaysThatItDidNotCommit(Format format) throws IOException {
    ArrayFile file = ArrayFile.create(path, format, SCHEMA);
    file.write(SERIES, records(0, 1), ROW);
    assertThatThrownBy(() -> file.writeLong(SMALL, -1, 0)).isInstanceOf(RangeException.class);
    assertThatThrownBy(file::close).hasMessageContaining("closed without committing");
    assertThat(committedRecords()).isZero();
    assertThatIllegalStateException().isThrownBy(file::commit).withMessageEndingWith("is closed");
  }

  @EachFormat
  void incompleteBatchStopsCommitAndClose(Format format) throws IOException {
    ArrayFile file = ArrayFile.create(path, format, SCHEMA);
    Receipt receipt = file.batch().write(SERIES, records(0, 1), Slab.of(ROW));
    assertThatIllegalStateException().isThrownBy(file::commit).withMessageContaining("incomplete");
    assertThatIllegalStateException().isThrownBy(file::close).withMessageContaining("incomplete");
    assertThat(receipt.state()).isEqualTo(Receipt.State.CANCELLED);
    assertThat(committedRecords()).isZero();
  }

  @EachFormat
  void aPendingWriteDoesNotFollowItsNameToAnotherVariable(Format format) throws IOException {
    try (ArrayFile file = ArrayFile.create(path, format, SCHEMA)) {
      Batch batch = file.batch();
      batch.write(SERIES, records(0, 1), ROW);
      file.rename(SERIES, "old");
      file.rename(COUNT, SERIES.name());
      assertThatIllegalStateException()
          .isThrownBy(batch::complete)
          .withMessageContaining("has since become");
      assertThat(file.recordCount()).isZero();
      file.commit();
    }
  }

  @EachFormat
  void aSyncThatOneRankRefusesChangesNoRank(Format format) throws IOException {
    Ranks.threads(2)
        .run(world -> {
          try (ArrayFile file = ArrayFile.create(world, path, format, SCHEMA)) {
            Batch batch = file.batch();
            if (world.rank() == 1) {
              batch.write(SERIES, records(0, 1), ROW);
            }
            assertThatThrownBy(file::sync).hasMessageContaining("incomplete");
            batch.completeAll();
            file.commit();
          }
        });
    assertThat(committedRecords()).isOne();
  }

  @EachFormat
  void checkpointReplacesTheOldOneOnlyAtCommit(Format format) throws IOException {
    try (ArrayFile file = ArrayFile.create(path, format, SCHEMA)) {
      file.append().set(SERIES, ROW).commit();
    }
    assertThatThrownBy(() -> ArrayFile.create(path, format, SCHEMA))
        .isInstanceOf(FileAlreadyExistsException.class)
        .hasMessageContaining("FileOptions.replacing()");
    FileOptions checkpoint = FileOptions.defaults().replacing().publishingOnCommit();
    try (ArrayFile file = ArrayFile.create(path, format, SCHEMA, checkpoint)) {
      file.write(SERIES, records(4, 1), ROW);
    }
    assertThat(committedRecords()).isOne();
    try (ArrayFile file = ArrayFile.create(path, format, SCHEMA, checkpoint)) {
      file.write(SERIES, records(4, 1), ROW);
      assertThat(committedRecords()).isOne();
      file.commit();
    }
    assertThat(committedRecords()).isEqualTo(5);
    assertThat(folder.toFile().list()).containsExactly("log.nc");
  }

  @EachFormat
  void secondWriterIsRefused(Format format) throws IOException {
    try (ArrayFile file = ArrayFile.create(path, format, SCHEMA)) {
      file.write(SERIES, records(0, 1), ROW);
      assertThatThrownBy(() -> ArrayFile.open(path, FileOptions.defaults().writable()))
          .hasMessageContaining("already open for writing");
    }
    assertThat(committedRecords()).isOne();
  }

  @EachFormat
  void definesAndRenamesInAFileWithData(Format format) throws IOException {
    try (ArrayFile file = ArrayFile.create(path, format, SCHEMA)) {
      file.append().set(SERIES, ROW).commit();
      var addition = Schema.builder();
      Variable extra = addition.variable("extra", INT16, TIME);
      file.define(addition.fillValue(extra, 7).build());
      file.rename(SERIES, "renamed");
    }
    try (ArrayFile file = ArrayFile.open(path)) {
      assertThat(file.readDoubles(file.variable("renamed"))).isEqualTo(ROW);
      assertThat(file.readInts(file.variable("extra"))).containsExactly(7);
      assertThat(file.find("series")).isEmpty();
    }
  }

  @EachFormat
  void reportsAHintThatNothingReads(Format format) throws IOException {
    FileOptions options = FileOptions.defaults().withHint("cb_nodse", "2");
    try (ArrayFile file = ArrayFile.create(path, format, SCHEMA, options)) {
      assertThat(file.hints().unknown()).containsExactly("cb_nodse");
    }
  }

  @Test
  void reportsAHintOfAnotherFormat() throws IOException {
    FileOptions options = FileOptions.defaults().withHint("h5_alignment", "4096");
    try (ArrayFile file = ArrayFile.create(path, Cdf.V5, SCHEMA, options)) {
      assertThat(file.hints().unknown()).containsExactly("h5_alignment");
    }
  }

  @Test
  void namesWhatIsWrongWithAPath() throws IOException {
    assertThatThrownBy(() -> ArrayFile.create(folder.resolve("no/a.nc"), Cdf.V5, SCHEMA))
        .hasMessageContaining("does not exist");
    assertThatThrownBy(() -> ArrayFile.open(path)).isInstanceOf(NoSuchFileException.class);
    assertThatThrownBy(() -> ArrayFile.open(folder)).hasMessageContaining("is a folder");
    Files.writeString(path, "<html>");
    assertThatThrownBy(() -> ArrayFile.open(path, FileOptions.defaults().writable()))
        .isInstanceOf(CorruptFileException.class)
        .hasMessageContaining("3c 68 74 6d 6c 3e");
    assertThat(path).hasContent("<html>");
  }
}
