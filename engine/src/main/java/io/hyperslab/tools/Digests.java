package io.hyperslab.tools;

import io.hyperslab.HyperslabException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.internal.ranks.vote.Causes;
import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Optional;

/**
 * SHA-256 digests of numeric variables: of the values in their stored type, little-endian, in
 * row-major order. Equal data gives equal digests in any format. Calls are independent, and their
 * memory does not grow with the data.
 */
public final class Digests {
  private static final int PIECE_BYTES = 1 << 15;

  /** Hears the outcome for each variable, in the file's order. */
  public interface Listener {
    /** Receives a variable's digest, as 64 hexadecimal digits. */
    void digested(String path, String sha256) throws IOException;

    /** Receives the reason why something could not be read. */
    void failed(String path, String reason) throws IOException;

    /** Receives an external link that was not followed, which is no failure. */
    default void skipped(Link link) throws IOException {}
  }

  private Digests() {}

  /**
   * Digests every integer or floating-point variable, once for each hard-linked name. What cannot
   * be read is reported, and the rest goes on.
   *
   * @return whether nothing failed
   */
  public static boolean forEach(ArrayFile file, Listener listener) throws IOException {
    boolean complete = true;
    for (Link link : file.links()) {
      Optional<String> digest;
      try {
        digest = of(file, link);
      } catch (HyperslabException e) {
        listener.failed(link.path(), Causes.describe(e));
        complete = false;
        continue;
      }
      if (digest.isPresent()) {
        listener.digested(link.path(), digest.get());
      } else if (link.kind() == Link.Kind.EXTERNAL) {
        listener.skipped(link);
      }
    }
    return complete;
  }

  private static Optional<String> of(ArrayFile file, Link link) throws IOException {
    if (link.kind() == Link.Kind.UNREADABLE) {
      throw new HyperslabException(link.detail());
    }
    if (link.kind() != Link.Kind.VARIABLE) {
      return Optional.empty();
    }
    Variable variable = file.variable(link.path());
    if (variable.type() instanceof ValueType.Unsupported(String description)) {
      throw new UnsupportedFeatureException("its type cannot be read: " + description);
    }
    return numberOf(variable).isPresent() ? Optional.of(of(file, variable)) : Optional.empty();
  }

  /**
   * Returns one variable's digest, as 64 hexadecimal digits.
   *
   * @throws IllegalArgumentException if it holds no integers or floating-point numbers
   */
  public static String of(ArrayFile file, Variable variable) throws IOException {
    Variable own = file.variable(variable.path());
    Primitive number =
        numberOf(own).orElseThrow(() -> new IllegalArgumentException(own + " holds no numbers"));
    MessageDigest digest = sha256();
    long count = Math.min(PIECE_BYTES / number.sizeBytes(), file.shape(own).elementCount());
    byte[] piece = new byte[(int) (count * number.sizeBytes())];
    Bands.readAhead(
        file,
        own,
        PIECE_BYTES,
        values -> {
          values.pack(MemorySegment.ofArray(piece), 0, ByteOrder.LITTLE_ENDIAN);
          digest.update(piece, 0, (int) values.sizeBytes());
        });
    return HexFormat.of().formatHex(digest.digest());
  }

  private static Optional<Primitive> numberOf(Variable variable) {
    return variable.type().primitive().filter(p -> p != Primitive.CHAR && p != Primitive.BYTE);
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java platform must have SHA-256", e);
    }
  }
}
