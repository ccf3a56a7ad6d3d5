package io.hyperslab.aeron.host;

import io.hyperslab.HyperslabException;
import java.io.IOException;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A setting of a job: the system property {@code hyperslab.job.dir}, say, or else the environment
 * variable {@code HYPERSLAB_JOB_DIR}.
 */
public enum Setting {
  /** This process's rank. */
  RANK,
  /** The number of ranks. */
  SIZE,
  /** A folder that every rank sees, where they meet. */
  JOB_DIR,
  /** Ranks with different values count as different hosts. */
  HOST,
  /** The name or address of the network interface to bind. */
  INTERFACE,
  /** A limit on datagrams below the interface's own. */
  MTU_BYTES,
  /** How long a host may be silent. */
  LIVENESS_SECONDS,
  /** How long ranks wait for each other to join. */
  JOIN_SECONDS,
  /** How long a launcher lets ranks go on after one has died. */
  GRACE_SECONDS,
  /** Where shared memory is kept. */
  SHM_DIR,
  /** A limit on the length of Aeron's terms. */
  TERM_BYTES,
  /** The mappings that a process may have, in place of the system's limit. */
  MAX_MAPPINGS,
  /** The folder for the ranks' traces. */
  TRACE,
  /** An ahead-of-time cache for ranks, made for the launcher's class path. */
  RANK_CACHE,
  /** The private directory of the launcher that started this process. */
  LAUNCHER;

  /** The name of the system property. */
  public String property() {
    return "hyperslab." + name().toLowerCase(Locale.ROOT).replace('_', '.');
  }

  /** The name of the environment variable. */
  public String variable() {
    return "HYPERSLAB_" + name();
  }

  /** The value, unless it is unset or empty. */
  public Optional<String> text() {
    String value = System.getProperty(property(), System.getenv(variable()));
    return value == null || value.isEmpty() ? Optional.empty() : Optional.of(value);
  }

  /** The value as a whole number of at least {@code least}. */
  public int number(int least, int fallback) throws IOException {
    Optional<String> text = text();
    return text.isEmpty() ? fallback : parse(variable(), text.get(), least);
  }

  /** Reads a variable's whole number, naming the variable if it holds something else. */
  public static int parse(String variable, @Nullable String text, int least) throws IOException {
    String rule = " must be a whole number from " + least + " to " + Integer.MAX_VALUE;
    if (text == null) {
      throw new HyperslabException(variable + rule + ", but is not set");
    }
    try {
      int value = Integer.parseInt(text.strip());
      if (value >= least) {
        return value;
      }
    } catch (NumberFormatException e) {
      throw new HyperslabException(variable + rule + ", not '" + text + "'", e);
    }
    throw new HyperslabException(variable + rule + ", not " + text);
  }

  /** Whether Linux's own files and calls are off limits. */
  public static boolean isPortable() {
    return Boolean.getBoolean("hyperslab.portable")
        || !"Linux".equals(System.getProperty("os.name"));
  }
}
