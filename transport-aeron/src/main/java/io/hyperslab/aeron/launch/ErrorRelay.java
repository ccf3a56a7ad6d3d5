package io.hyperslab.aeron.launch;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/**
 * Copies a rank's standard error to the launcher's, all but the JVM's warning about the Vector API,
 * which no option silences and which every rank would repeat.
 */
final class ErrorRelay {
  private static final String WARNING = "WARNING: Using incubator modules: jdk.incubator.vector";

  private ErrorRelay() {}

  static Thread start(Process rank) {
    return Thread.ofPlatform().name("hyperslab-stderr").daemon().start(() -> relay(rank));
  }

  private static void relay(Process rank) {
    try (InputStream in = rank.getErrorStream()) {
      ByteArrayOutputStream line = new ByteArrayOutputStream();
      for (int next; (next = in.read()) >= 0; ) {
        line.write(next);
        if (next == '\n') {
          String text = line.toString(StandardCharsets.ISO_8859_1).strip();
          if (text.equals(WARNING)) {
            line.reset();
            break;
          }
          line.writeTo(System.err);
          line.reset();
        }
      }
      line.writeTo(System.err);
      in.transferTo(System.err);
    } catch (IOException e) {
      // Killing a rank closes this stream.
      System.err.flush();
    }
  }
}
