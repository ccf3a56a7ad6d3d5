package io.hyperslab.internal.storage;

/**
 * The part of a piece that lies in one window of the file.
 *
 * @param fromByte where it starts in the transfer's packed stream
 * @param startBytes where it starts in the file
 */
record Cut(Piece piece, long fromByte, long sizeBytes, long startBytes) {
  long endBytes() {
    return piece.offsetOf(fromByte + sizeBytes - 1) + 1;
  }

  Piece asPiece() {
    long runs = Math.ceilDiv(sizeBytes, Math.ceilDiv(piece.sizeBytes(), piece.runs()));
    return new Piece(
        piece.transfer(), piece.sequence(), fromByte, sizeBytes, startBytes, endBytes(), runs);
  }
}
