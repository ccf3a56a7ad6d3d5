package io.hyperslab.bench.pack;

import static io.hyperslab.pack.Primitive.BYTE;
import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.FLOAT64;
import static io.hyperslab.pack.Primitive.INT32;

import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import java.lang.foreign.MemorySegment;
import java.util.Locale;
import java.util.function.Supplier;

/** The layouts of the native peer program. */
public enum Layout {
  /** Every third of 384,000 doubles. */
  VECTOR,
  /** Two ints in one allocation, then that vector in another. */
  STRUCT_VECTOR,
  /** Every second of 131,072 floats. */
  FLOAT_STRIDE2,
  /** One colour of an image. */
  RGB_CHANNEL,
  /** The face of a cube of doubles that has one cell in each row. */
  X_FACE,
  /** A face that consists of rows. */
  Y_FACE,
  /** A cube of floats without its ghost cells. */
  INTERIOR,
  /** The position and the id of particles that also hold a velocity. */
  PARTICLES,
  /** Blocks of three floats at irregular places. */
  INDEXED,
  /** A matrix of doubles, column by column. */
  TRANSPOSE;

  /** Returns the peer's name for this layout. */
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Builds the datatype, and returns what binds it to the buffers, as each MPI_Pack call does. */
  public Supplier<Slab> binder(PackBuffers buffers) {
    MemorySegment header = buffers.header();
    MemorySegment memory = buffers.memory();
    Datatype type = type(buffers);
    return switch (this) {
      case STRUCT_VECTOR -> () -> type.overAddresses(0, 1, header, memory);
      case PARTICLES -> () -> type.over(memory, 0, 10_000);
      case TRANSPOSE -> () -> type.over(memory, 0, 512);
      default -> () -> type.over(memory);
    };
  }

  private Datatype type(PackBuffers buffers) {
    return switch (this) {
      case VECTOR -> Datatype.vector(128_000, 1, 3, FLOAT64);
      case STRUCT_VECTOR -> {
        long[] addresses = {buffers.header().address(), buffers.memory().address()};
        yield Datatype.struct(new long[] {2, 1}, addresses, INT32, VECTOR.type(buffers));
      }
      case FLOAT_STRIDE2 -> Datatype.vector(65_536, 1, 2, FLOAT32);
      case RGB_CHANNEL -> Datatype.vector(262_144, 1, 3, BYTE);
      case X_FACE -> box(FLOAT64, 130, Region.at(1, 1, 1).sized(128, 128, 1));
      case Y_FACE -> box(FLOAT64, 130, Region.at(1, 1, 1).sized(128, 1, 128));
      case INTERIOR -> box(FLOAT32, 36, Region.at(2, 2, 2).sized(32, 32, 32));
      case PARTICLES ->
          Datatype.resized(
              0, 56, Datatype.struct(new long[] {3, 1}, new long[] {0, 48}, FLOAT64, INT32));
      case INDEXED -> Datatype.indexedBlock(3, HandLoops.PLACES, FLOAT32);
      case TRANSPOSE -> Datatype.resized(0, 8, Datatype.vector(512, 1, 512, FLOAT64));
    };
  }

  private static Datatype box(Datatype element, int edge, Region region) {
    return Datatype.subarray(element, Shape.of(edge, edge, edge), region);
  }

  /** Packs with a loop written for this layout. */
  public void packByHand(PackBuffers buffers) {
    MemorySegment memory = buffers.memory();
    MemorySegment packed = buffers.packed();
    switch (this) {
      case VECTOR -> HandLoops.packVector(memory, packed, 0);
      case STRUCT_VECTOR -> HandLoops.packStruct(buffers.header(), memory, packed);
      case FLOAT_STRIDE2 -> HandLoops.packFloatStride2(memory, packed);
      case RGB_CHANNEL -> HandLoops.packRgbChannel(memory, packed);
      case X_FACE -> HandLoops.packXFace(memory, packed);
      case Y_FACE -> HandLoops.packYFace(memory, packed);
      case INTERIOR -> HandLoops.packInterior(memory, packed);
      case PARTICLES -> HandLoops.packParticles(memory, packed);
      case INDEXED -> HandLoops.packIndexed(memory, packed);
      case TRANSPOSE -> HandLoops.packTranspose(memory, packed);
    }
  }

  /** Unpacks with a loop written for this layout. */
  public void unpackByHand(PackBuffers buffers) {
    MemorySegment memory = buffers.memory();
    MemorySegment packed = buffers.packed();
    switch (this) {
      case VECTOR -> HandLoops.unpackVector(memory, packed, 0);
      case STRUCT_VECTOR -> HandLoops.unpackStruct(buffers.header(), memory, packed);
      case FLOAT_STRIDE2 -> HandLoops.unpackFloatStride2(memory, packed);
      case RGB_CHANNEL -> HandLoops.unpackRgbChannel(memory, packed);
      case X_FACE -> HandLoops.unpackXFace(memory, packed);
      case Y_FACE -> HandLoops.unpackYFace(memory, packed);
      case INTERIOR -> HandLoops.unpackInterior(memory, packed);
      case PARTICLES -> HandLoops.unpackParticles(memory, packed);
      case INDEXED -> HandLoops.unpackIndexed(memory, packed);
      case TRANSPOSE -> HandLoops.unpackTranspose(memory, packed);
    }
  }
}
