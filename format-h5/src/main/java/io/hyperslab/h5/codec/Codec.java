package io.hyperslab.h5.codec;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * Undoes one HDF5 filter, and perhaps applies it. To add a filter, implement this and register the
 * class with {@link java.util.ServiceLoader}; the built-in filters cannot be replaced, except for
 * Blosc, bitshuffle and bzip2. One instance serves all files, and is called from several threads at
 * once.
 */
public interface Codec {
  /** Returns the filter's registered number, such as 32013 for ZFP. */
  int id();

  /**
   * Decodes one chunk. The bytes come from a file and may be damaged.
   *
   * @param parameters the filter's "client data", as stored with the dataset
   * @param source the encoded bytes, from position 0 to the limit; backed by an array from its
   *     start, and valid during the call only
   * @param target takes the decoded bytes, from position 0; also backed by an array. Its limit is
   *     the most that a valid chunk can need, which may be a little more than this one does
   * @return the number of bytes decoded
   * @throws IOException if the bytes are damaged or do not fit; any unchecked exception is taken to
   *     mean the same
   */
  int decode(List<Integer> parameters, ByteBuffer source, ByteBuffer target) throws IOException;

  /**
   * Tells whether {@link #encode} works with these parameters. If not, chunks are written without
   * this filter, and marked so.
   */
  default boolean canEncode(List<Integer> parameters) {
    return false;
  }

  /**
   * Encodes one chunk. The buffers are as in {@link #decode}.
   *
   * @param target has room for the source, a 32nd more, and 1,024 bytes
   * @return the number of bytes encoded
   */
  default int encode(List<Integer> parameters, ByteBuffer source, ByteBuffer target)
      throws IOException {
    throw new UnsupportedOperationException("the codec of filter " + id() + " only decodes");
  }
}
