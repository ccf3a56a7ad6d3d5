package io.hyperslab.file;

import static io.hyperslab.pack.Primitive.BYTE;
import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.FLOAT64;
import static io.hyperslab.pack.Primitive.INT16;
import static io.hyperslab.pack.Primitive.INT32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Views, pointers and counts on one rank. */
class ViewTest {
  private Path path;
  private ParallelFile file;

  @BeforeEach
  void create(@TempDir Path folder) throws IOException {
    path = folder.resolve("a é%20.bin");
    file = ParallelFile.open(path, Access.CREATE);
  }

  @AfterEach
  void close() throws IOException {
    file.close();
  }

  private static Slab ints(int... values) {
    return Slab.of(values);
  }

  private int[] stored() throws IOException {
    var buffer =
        ByteBuffer.wrap(Files.readAllBytes(path)).order(ByteOrder.nativeOrder()).asIntBuffer();
    int[] values = new int[buffer.remaining()];
    buffer.get(values);
    return values;
  }

  @Test
  void lowerBoundDoesNotMoveTheData() throws IOException {
    file.setView(View.of(0, INT32, Datatype.resized(4, 12, INT32)));
    file.write(ints(1, 2));
    file.write(ints(3, 4));
    assertThat(stored()).containsExactly(1, 0, 0, 2, 0, 0, 3, 0, 0, 4);
    assertThat(file.view().offsetBytesOf(3)).isEqualTo(36);
    assertThat(file.position()).isEqualTo(4);
  }

  @Test
  void descendingFileTypeIsRefused() throws IOException {
    file.write(ints(7, 8, 9));
    Datatype backwards = Datatype.indexedBlock(1, new long[] {2, 0}, INT32);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> file.setView(View.of(0, INT32, backwards)))
        .withMessageContaining("must ascend");
    assertThat(stored()).containsExactly(7, 8, 9);
    assertThat(file.view()).isEqualTo(View.BYTES);
  }

  @Test
  void readStopsAtTheEndOfTheFile() throws IOException {
    file.write(ints(1, 2, 3, 4));
    file.setView(View.of(0, INT32, Datatype.resized(0, 8, INT32)));
    int[] found = {-1, -1, -1, -1};
    assertThat(file.read(Slab.of(found))).isEqualTo(2);
    assertThat(found).containsExactly(1, 3, -1, -1);
    assertThat(file.read(Position.at(9), Slab.of(found))).isZero();
    file.resize(10);
    assertThat(file.readAll(Position.at(0), Slab.of(found))).isEqualTo(1);
    assertThat(file.endPosition()).isEqualTo(2);
  }

  @Test
  void newViewResetsThePointers() throws IOException {
    long sizeBytes = (6 << 20) + 12345;
    file.resize(sizeBytes);
    file.seek(file.endPosition());
    file.seekShared(file.endPosition());
    assertThat(file.position()).isEqualTo(sizeBytes);
    assertThat(file.sharedPosition()).isEqualTo(sizeBytes);
    View view = View.of(8, FLOAT64);
    file.setView(view);
    assertThat(file.view()).isEqualTo(view);
    assertThat(file.position()).isZero();
    assertThat(file.sharedPosition()).isZero();
  }

  @Test
  void external32SwapsEachMemberOfAStruct() throws IOException {
    Datatype pair = Datatype.struct(new long[] {1, 1}, new long[] {0, 4}, INT16, INT32);
    ByteBuffer memory = ByteBuffer.allocate(16).order(ByteOrder.nativeOrder());
    memory.putShort(0, (short) 0x0102).putInt(4, 0x03040506);
    memory.putShort(8, (short) 0x0708).putInt(12, 0x090a0b0c);
    file.setView(View.of(1, pair).in(Representation.EXTERNAL32));
    assertThat(file.write(pair.over(MemorySegment.ofBuffer(memory), 0, 2))).isEqualTo(2);
    assertThat(HexFormat.of().formatHex(Files.readAllBytes(path)))
        .isEqualTo("00" + "0102000003040506" + "07080000090a0b0c");
    byte[] found = new byte[16];
    file.read(Position.at(0), pair.over(MemorySegment.ofArray(found), 0, 2));
    assertThat(found).isEqualTo(memory.array());
    assertThatIllegalArgumentException()
        .isThrownBy(() -> file.write(Slab.of(new byte[6])))
        .withMessageContaining("typed likewise");
  }

  @Test
  void external32FollowsTheMemoryUnderAViewOfBytes() throws IOException {
    Datatype threeOfFour = Datatype.resized(0, 4, Datatype.contiguous(3, BYTE));
    file.setView(View.of(0, BYTE, threeOfFour).in(Representation.EXTERNAL32));
    int[] values = new int[3000];
    Arrays.fill(values, 0x01020304);
    file.write(Slab.of(values));
    assertThat(HexFormat.of().formatHex(Files.readAllBytes(path)))
        .startsWith("01020300040102000304010002030400");
    int[] found = new int[values.length];
    file.read(Position.at(0), Slab.of(found));
    assertThat(found).isEqualTo(values);
  }

  @Test
  void badViewsAreRefused() {
    assertThatThrownBy(() -> View.of(-1, INT32)).hasMessageContaining("displacement");
    assertThatThrownBy(() -> View.of(0, INT32, FLOAT32)).hasMessageContaining("whole elements");
    assertThatThrownBy(() -> View.of(0, Datatype.contiguous(0, INT32)))
        .hasMessageContaining("must hold data");
    assertThatThrownBy(() -> View.of(0, INT32, Datatype.resized(0, 2, INT32)))
        .hasMessageContaining("overlap");
    Datatype early = Datatype.hindexedBlock(1, new long[] {-8}, INT32);
    assertThatThrownBy(() -> View.of(4, INT32, early)).hasMessageContaining("before the file");
    assertThat(View.of(8, INT32, early).offsetBytesOf(1)).isEqualTo(4);
  }

  @Test
  void badCallsChangeNothing() throws IOException {
    file.setView(View.of(0, INT32));
    assertThatThrownBy(() -> file.write(Slab.of(new byte[3]))).hasMessageContaining("whole number");
    assertThatThrownBy(() -> file.write(Slab.of(new float[1]))).hasMessageContaining("FLOAT32");
    assertThatThrownBy(() -> file.write(Position.at(Long.MAX_VALUE), ints(1)))
        .hasMessageContaining("2^62");
    assertThatThrownBy(() -> file.read(Slab.of(MemorySegment.ofArray(new int[1]).asReadOnly())))
        .hasMessageContaining("read-only");
    assertThatIllegalArgumentException().isThrownBy(() -> file.seek(-1));
    assertThatIllegalArgumentException().isThrownBy(() -> file.resize(-1));
    assertThat(file.position()).isZero();
    file.setView(View.of(0, INT32, Datatype.contiguous(0, INT32)));
    assertThatThrownBy(() -> file.write(ints(1))).hasMessageContaining("empty");
    assertThat(file.read(ints(1))).isZero();
    assertThat(path).isEmptyFile();
  }

  @Test
  void accessIsEnforced() throws IOException {
    file.write(ints(5));
    file.close();
    assertThatIllegalStateException().isThrownBy(() -> file.read(ints(0)));
    assertThatThrownBy(() -> ParallelFile.open(path, Access.CREATE))
        .isInstanceOf(FileAlreadyExistsException.class);
    assertThatThrownBy(() -> ParallelFile.open(path.resolveSibling("none"), Access.WRITE))
        .isInstanceOf(NoSuchFileException.class);
    assertThatThrownBy(() -> ParallelFile.open(path.getParent(), Access.READ))
        .hasMessageContaining("not a regular file");
    ParallelFile.open(path, Access.WRITE_OR_CREATE).close();
    try (ParallelFile reader = ParallelFile.open(path, Access.READ)) {
      assertThatIllegalStateException().isThrownBy(() -> reader.write(ints(6)));
      assertThatIllegalStateException().isThrownBy(() -> reader.resize(0));
    }
    assertThat(stored()).containsExactly(5);
  }

  @Test
  void preallocatingNeverShrinksOrChanges() throws IOException {
    file.write(ints(1, 2));
    file.preallocate(4);
    file.preallocate(16);
    file.sync();
    assertThat(stored()).containsExactly(1, 2, 0, 0);
  }

  @Test
  void interruptDoesNotCloseTheFile() throws IOException {
    int[] values = new Random(1).ints(1 << 20).toArray();
    int[] found = new int[values.length];
    Thread.currentThread().interrupt();
    try {
      file.write(Slab.of(values));
      file.sync();
      file.startRead(Position.at(0), Slab.of(found)).await();
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
    assertThat(found).isEqualTo(values);
  }
}
