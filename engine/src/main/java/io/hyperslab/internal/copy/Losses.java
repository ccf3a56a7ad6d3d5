package io.hyperslab.internal.copy;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.internal.ranks.vote.Causes;
import io.hyperslab.internal.text.Terminal;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** What a copy cannot keep. Nothing is left out but through this list. */
final class Losses {
  private static final int SHOWN = 10;

  /** The subject is a path, or "path:attribute". */
  private record Loss(String subject, String message) {}

  private final Set<Loss> all = new LinkedHashSet<>();

  /** Returns a failure's message, less the name of the file that it starts with. */
  static String reason(Path file, Exception cause) {
    String message = Causes.describe(cause);
    String prefix = Terminal.safe(file + ": ");
    return message.startsWith(prefix) ? message.substring(prefix.length()) : message;
  }

  /** Notes a loss, with a reason that does not name its subject. */
  void add(String subject, String reason) {
    addWorded(subject, "'" + subject + "': " + reason);
  }

  void addWorded(String subject, String message) {
    all.add(new Loss(subject, Terminal.safe(message)));
  }

  List<String> subjects() {
    return all.stream().map(Loss::subject).toList();
  }

  /** Forgets what the user did not ask for. */
  void retain(Predicate<String> isWanted) {
    all.removeIf(loss -> !isWanted.test(loss.subject));
  }

  boolean isEmpty() {
    return all.isEmpty();
  }

  List<String> messages() {
    return all.stream().map(Loss::message).toList();
  }

  UnsupportedFeatureException refusal(Path target) {
    return new UnsupportedFeatureException(
        "%s: %s%s. A copy with --skip-unsupported goes on without %s"
            .formatted(
                target,
                String.join("; ", messages().subList(0, Math.min(SHOWN, all.size()))),
                all.size() > SHOWN ? "; and " + (all.size() - SHOWN) + " more" : "",
                all.size() == 1 ? "it" : "them, and lists them all"));
  }
}
