package io.hyperslab.file;

import io.hyperslab.internal.storage.Storage;
import io.hyperslab.internal.storage.Transfer;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Slab;
import java.util.Objects;

/**
 * The bytes of a file that one rank sees, as a row of elements. Immutable.
 *
 * @param displacementBytes where in the file the first tile is placed
 * @param elementType the unit of positions and counts
 * @param fileType the tile, repeated one extent apart without end. It holds whole elements, in
 *     ascending order and without overlap. It is empty on a rank that has no data.
 * @param representation the byte order in the file
 */
public record View(
    long displacementBytes,
    Datatype elementType,
    Datatype fileType,
    Representation representation) {

  /** The whole file as bytes, which is the view of a file that has just been opened. */
  public static final View BYTES = of(0, Primitive.BYTE);

  /**
   * Checks the view.
   *
   * @throws IllegalArgumentException if it breaks a rule above, or starts outside any file
   */
  public View {
    Objects.requireNonNull(representation);
    if (elementType.sizeBytes() == 0) {
      throw new IllegalArgumentException("the element type of a view must hold data");
    }
    if (displacementBytes < 0 || displacementBytes > Storage.MAX_SIZE_BYTES) {
      throw new IllegalArgumentException(
          "a view's displacement must be from 0 to 2^62, not " + displacementBytes);
    }
    if (fileType.sizeBytes() > 0) {
      requireTile(displacementBytes, elementType, fileType);
    }
  }

  /** Returns the view of elements that follow each other, in native representation. */
  public static View of(long displacementBytes, Datatype elementType) {
    return of(displacementBytes, elementType, elementType);
  }

  /** Returns a view in native representation. */
  public static View of(long displacementBytes, Datatype elementType, Datatype fileType) {
    return new View(displacementBytes, elementType, fileType, Representation.NATIVE);
  }

  /** Returns this view in another representation. */
  public View in(Representation other) {
    return new View(displacementBytes, elementType, fileType, other);
  }

  private static void requireTile(long displacementBytes, Datatype element, Datatype tile) {
    if (tile.sizeBytes() % element.sizeBytes() != 0
        || !(isBytes(element) || element.primitive().equals(tile.primitive()))) {
      throw new IllegalArgumentException(
          "the file type %s is not made of whole elements of type %s".formatted(tile, element));
    }
    if (!tile.isAscending()) {
      throw new IllegalArgumentException(
          "the data of a file type must ascend without overlap, but that of %s does not"
              .formatted(tile));
    }
    if (tile.extentBytes() < tile.trueExtentBytes()) {
      throw new IllegalArgumentException(
          "the tiles of a view would overlap: the file type spans %d bytes, but its extent is %d"
              .formatted(tile.trueExtentBytes(), tile.extentBytes()));
    }
    if (tile.trueLowerBoundBytes() < -displacementBytes) {
      throw new IllegalArgumentException(
          "the view would start at byte %d, before the file"
              .formatted(displacementBytes + tile.trueLowerBoundBytes()));
    }
    if (tile.trueLowerBoundBytes() > Storage.MAX_SIZE_BYTES - displacementBytes) {
      throw new IllegalArgumentException("the view would start past byte 2^62, outside any file");
    }
  }

  private static boolean isBytes(Datatype type) {
    return type.primitive().orElse(null) == Primitive.BYTE;
  }

  /**
   * Returns the offset in the file of an element's first byte.
   *
   * @throws IllegalArgumentException if the view or a file cannot hold that element
   */
  public long offsetBytesOf(long element) {
    requireRoom(requireElement(element), 1);
    long packedByte = element * elementType.sizeBytes();
    return offsetOf(packedByte);
  }

  private long offsetOf(long packedByte) {
    return displacementBytes
        + packedByte / fileType.sizeBytes() * fileType.extentBytes()
        + fileType.offsetBytesOf(packedByte % fileType.sizeBytes());
  }

  static long requireElement(long element) {
    if (element < 0) {
      throw new IllegalArgumentException("a position must be 0 or more, not " + element);
    }
    return element;
  }

  /** Refuses elements whose tiles no file could hold. */
  void requireRoom(long first, long count) {
    if (count == 0) {
      return;
    }
    if (fileType.sizeBytes() == 0) {
      throw new IllegalArgumentException("the view is empty, since its file type holds no data");
    }
    long startBytes = displacementBytes + Math.max(0, fileType.trueLowerBoundBytes());
    long roomBytes = Storage.MAX_SIZE_BYTES - startBytes - fileType.trueExtentBytes();
    long tiles = roomBytes < 0 ? 0 : roomBytes / fileType.extentBytes() + 1;
    if (first > tiles * (fileType.sizeBytes() / elementType.sizeBytes()) - count) {
      throw new IllegalArgumentException(
          "%d elements at element %d would pass byte 2^62, outside any file"
              .formatted(count, first));
    }
  }

  /** Returns how many bytes of the view a file of this size holds. */
  @SuppressWarnings("deprecation") // It is deprecated only for users.
  long bytesWithin(long fileBytes) {
    long reachBytes = fileBytes - displacementBytes - fileType.trueLowerBoundBytes();
    if (fileType.sizeBytes() == 0 || reachBytes <= 0) {
      return 0;
    }
    long restBytes = reachBytes % fileType.extentBytes();
    return reachBytes / fileType.extentBytes() * fileType.sizeBytes()
        + fileType.bytesBelow(fileType.trueLowerBoundBytes() + restBytes, 0, fileType.sizeBytes());
  }

  /** Returns the number of elements in some memory, which must suit the view. */
  long count(Slab memory) {
    if (memory.sizeBytes() % elementType.sizeBytes() != 0) {
      throw new IllegalArgumentException(
          "the memory holds %d bytes, which is not a whole number of the view's %d-byte elements"
              .formatted(memory.sizeBytes(), elementType.sizeBytes()));
    }
    boolean untyped = isBytes(elementType) || memory.primitive().orElse(null) == Primitive.BYTE;
    if (memory.sizeBytes() > 0 && !untyped && !memory.primitive().equals(elementType.primitive())) {
      throw new IllegalArgumentException(
          "the view's elements are %s, but the memory holds %s".formatted(elementType, memory));
    }
    return memory.sizeBytes() / elementType.sizeBytes();
  }

  /** Returns the memory with the primitives that a change of representation follows. */
  Slab typed(Slab memory) {
    return representation == Representation.NATIVE ? memory : Transfer.typedLike(fileType, memory);
  }

  /** Returns the copy between some memory, which is not empty, and the elements from one on. */
  Transfer transfer(long first, Slab memory) {
    requireRoom(first, memory.sizeBytes() / elementType.sizeBytes());
    long tileBytes = fileType.sizeBytes();
    long fromByte = first * elementType.sizeBytes();
    long skipBytes = fromByte % tileBytes;
    long tiles = Math.ceilDiv(skipBytes + memory.sizeBytes(), tileBytes);
    return Transfer.of(
        displacementBytes + fromByte / tileBytes * fileType.extentBytes(),
        Datatype.contiguous(tiles, fileType),
        skipBytes,
        memory,
        representation.order());
  }
}
