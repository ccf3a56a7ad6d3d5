package io.hyperslab.internal.ranks.message;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** Lets the engine's other packages make a user's request, which users cannot. */
public final class Requests {
  private static volatile @Nullable Maker maker;

  /** The constructor of a request. */
  @FunctionalInterface
  public interface Maker {
    /** A request for a transfer that has no status, or for nothing. */
    Object make(RankGroup group, @Nullable Operation transfer);
  }

  private Requests() {}

  /** Called by the class of requests as it is initialised. */
  public static void makeWith(Maker constructor) {
    maker = constructor;
  }

  /** A request of that class, which is complete when the transfer is done, or at once if none. */
  public static <T> T of(Class<T> type, RankGroup group, @Nullable Operation transfer) {
    if (maker == null) {
      try {
        MethodHandles.lookup().ensureInitialized(type);
      } catch (IllegalAccessException e) {
        throw new LinkageError(type + " is not accessible", e);
      }
    }
    return requireNonNull(type.cast(requireNonNull(maker).make(group, transfer)));
  }
}
