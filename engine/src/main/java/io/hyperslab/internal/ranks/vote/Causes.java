package io.hyperslab.internal.ranks.vote;

import io.hyperslab.internal.text.Terminal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/** Words a failure for someone who will not see the exception's class. */
public final class Causes {
  private Causes() {}

  /** Returns one message that names the cause, and is safe to print. */
  public static String describe(Throwable failure) {
    return Terminal.safe(worded(failure));
  }

  private static String worded(Throwable failure) {
    String message = failure.getMessage();
    if (failure instanceof UncheckedIOException wrapper && wrapper.getCause() != null) {
      return describe(wrapper.getCause());
    }
    if (failure instanceof FileSystemException refusal && refusal.getReason() == null) {
      // These carry only the path.
      return switch (refusal) {
        case NoSuchFileException _ -> message + ": no such file or folder";
        case AccessDeniedException _ -> message + ": permission denied";
        case FileAlreadyExistsException _ -> message + ": the file exists";
        default -> refusal.toString();
      };
    }
    boolean worded =
        failure instanceof IOException
            || failure instanceof IllegalArgumentException
            || failure instanceof IllegalStateException
            || failure instanceof IndexOutOfBoundsException;
    return worded && message != null ? message : failure.toString();
  }

  /** Throws a failure that was put aside, if there is one. */
  public static void rethrow(@Nullable Throwable failure) throws IOException {
    if (failure instanceof IOException checked) {
      throw checked;
    }
    if (failure instanceof RuntimeException unchecked) {
      throw unchecked;
    }
    if (failure instanceof Error error) {
      throw error;
    }
    if (failure != null) {
      throw new IOException(failure);
    }
  }
}
