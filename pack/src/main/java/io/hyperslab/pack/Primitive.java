package io.hyperslab.pack;

import java.util.Optional;

/** The element types that all other datatypes are made of. */
public enum Primitive implements Datatype {
  INT8(1),
  UINT8(1),
  INT16(2),
  UINT16(2),
  INT32(4),
  UINT32(4),
  INT64(8),
  UINT64(8),
  FLOAT16(2),
  FLOAT32(4),
  FLOAT64(8),
  /** One byte of text. */
  CHAR(1),
  /** One byte of no type. */
  BYTE(1);

  private final int sizeBytes;

  @SuppressWarnings("ImmutableEnumChecker") // it holds this constant
  private final Optional<Primitive> itself = Optional.of(this);

  Primitive(int sizeBytes) {
    this.sizeBytes = sizeBytes;
  }

  @Override
  public Optional<Primitive> primitive() {
    return itself;
  }

  @Override
  public long sizeBytes() {
    return sizeBytes;
  }
}
