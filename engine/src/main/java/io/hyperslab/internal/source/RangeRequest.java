package io.hyperslab.internal.source;

import io.hyperslab.HyperslabException;
import io.hyperslab.internal.source.Retries.Passing;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One GET of an object, and the judge of its answer. Whatever client carries it calls {@link
 * #begin} and then {@link #accept}, on any thread. Nothing that a server says enters a message but
 * numbers, since a server may repeat the request's secrets.
 */
public final class RangeRequest {
  /** An answer must bring this much within each time limit. */
  private static final int PROGRESS_BYTES = 16 << 10;

  private static final Pattern CONTENT_RANGE =
      Pattern.compile("(?i)bytes[ =](\\d{1,18})-(\\d{1,18})/(\\d{1,18}|\\*)");

  /**
   * What tells one state of an object from the next.
   *
   * @param sizeBytes negative if the server does not say
   */
  record Version(long sizeBytes, String tag, String modified) {
    /** Mirrors of one object share its tag, but not its date. */
    boolean conflictsWith(Version other) {
      if (sizeBytes >= 0 && other.sizeBytes >= 0 && sizeBytes != other.sizeBytes) {
        return true;
      }
      if (!tag.isEmpty() && !other.tag.isEmpty()) {
        return !tag.equals(other.tag);
      }
      return !modified.isEmpty() && !other.modified.isEmpty() && !modified.equals(other.modified);
    }
  }

  private final String name;
  private final Duration timeout;
  private final @Nullable Version expected;
  private final long startBytes;
  private final @Nullable TemporaryCopy whole;
  private final long askedBytes;

  // All of these are guarded by this.
  private @Nullable ByteBuffer target;
  private @Nullable Version found;
  private long promisedBytes = -1;
  private long receivedBytes;
  private long deadlineNanos;
  private boolean isOver;

  /** Asks for what remains of {@code target}, or with none for all, which goes to {@code whole}. */
  RangeRequest(
      String name,
      Duration timeout,
      @Nullable Version expected,
      long startBytes,
      @Nullable ByteBuffer target,
      @Nullable TemporaryCopy whole) {
    this.name = name;
    this.timeout = timeout;
    this.expected = expected;
    this.startBytes = startBytes;
    this.target = target;
    this.whole = whole;
    askedBytes = target == null ? Long.MAX_VALUE : target.remaining();
    deadlineNanos = System.nanoTime() + timeout.toNanos();
  }

  /** Returns the value of the Range header, if one is due. */
  public Optional<String> range() {
    return whole != null
        ? Optional.empty()
        : Optional.of("bytes=" + startBytes + "-" + (startBytes + askedBytes - 1));
  }

  /** Returns the value of the If-Match header, if one is due. Weak tags never match there. */
  public Optional<String> ifMatch() {
    return expected != null && expected.tag.matches("\"[!#-~]*\"")
        ? Optional.of(expected.tag)
        : Optional.empty();
  }

  /** Judges the head of the answer, and tells whether its body is wanted. */
  public synchronized boolean begin(int status, Function<String, Optional<String>> headers)
      throws IOException {
    long sizeBytes;
    if (status == 206 && whole == null) {
      sizeBytes = judgeRange(headers.apply("Content-Range").orElse(""));
    } else if (status == 200) {
      String length = headers.apply("Content-Length").orElse("");
      sizeBytes = length.matches("\\d{1,18}") ? Long.parseLong(length) : -1;
      promisedBytes = sizeBytes;
    } else if (status == 416 && expected == null && startBytes == 0) {
      found = new Version(0, "", "");
      promisedBytes = 0;
      return false;
    } else {
      throw refusal(status, "");
    }
    if (!headers.apply("Content-Encoding").orElse("").matches("(?i)|identity")) {
      throw new HyperslabException(
          name + ": the server sends it with a Content-Encoding, in which ranges mean nothing");
    }
    var version =
        new Version(
            sizeBytes, headers.apply("ETag").orElse(""), headers.apply("Last-Modified").orElse(""));
    if (expected != null && expected.conflictsWith(version)) {
      throw changed();
    }
    boolean isUsableRange = sizeBytes >= 0 || expected != null;
    boolean isAllAskedFor = startBytes == 0 && sizeBytes >= 0 && sizeBytes <= askedBytes;
    boolean isUsable = whole != null || (status == 206 ? isUsableRange : isAllAskedFor);
    found = isUsable ? version : null;
    deadlineNanos = System.nanoTime() + timeout.toNanos();
    return isUsable;
  }

  /** Returns the size of the object, or -1. A range that ends early or late is still of use. */
  private long judgeRange(String text) throws HyperslabException {
    Matcher range = CONTENT_RANGE.matcher(text.strip());
    if (!range.matches()) {
      throw wrongRange("a range with no valid Content-Range");
    }
    long first = Long.parseLong(range.group(1));
    long last = Long.parseLong(range.group(2));
    long sizeBytes = range.group(3).equals("*") ? -1 : Long.parseLong(range.group(3));
    if (first != startBytes || last < first || (sizeBytes >= 0 && last >= sizeBytes)) {
      throw wrongRange("bytes %s-%s/%s".formatted(first, last, range.group(3)));
    }
    promisedBytes = last - first + 1;
    return sizeBytes;
  }

  private HyperslabException wrongRange(String answer) {
    return new HyperslabException(
        "%s: the server sent the wrong range: %s, for %s"
            .formatted(name, answer, range().orElse("")));
  }

  /** Takes the next part of the body, and tells whether more is wanted. */
  public synchronized boolean accept(ByteBuffer bytes) throws IOException {
    if (isOver) {
      return false;
    }
    if (patienceNanos() < 0) {
      throw late();
    }
    long before = receivedBytes;
    receivedBytes += bytes.remaining();
    if (promisedBytes >= 0 && receivedBytes > promisedBytes) {
      throw wrongRange("more than the " + promisedBytes + " bytes that it announced");
    }
    if (whole != null) {
      whole.append(bytes);
    } else if (target != null) {
      target.put(bytes.slice(bytes.position(), Math.min(bytes.remaining(), target.remaining())));
    }
    if (receivedBytes / PROGRESS_BYTES > before / PROGRESS_BYTES) {
      deadlineNanos = System.nanoTime() + timeout.toNanos();
    }
    return receivedBytes < askedBytes || promisedBytes <= askedBytes;
  }

  /** Returns how long the answer may still take to make progress. */
  public synchronized long patienceNanos() {
    return deadlineNanos - System.nanoTime();
  }

  /** Returns the failure of an answer that makes no progress. */
  public Passing late() {
    return Retries.late(timeout);
  }

  /** Returns the failure that a status stands for; {@code detail} follows the number. */
  public IOException refusal(int status, String detail) {
    boolean isGone = status == 404 || status == 410 || status == 412 || status == 416;
    return expected != null && isGone ? changed() : Retries.refusal(name, status, detail);
  }

  private HyperslabException changed() {
    return new HyperslabException(name + " changed while it was being read; open it again");
  }

  /** Stops storing, so that the target is the caller's again. */
  synchronized void abandon() {
    isOver = true;
    target = null; // An idle connection may still refer to its last request.
  }

  /** Returns what a finished answer says of the object, or null if it ignored the range. */
  synchronized @Nullable Version result() throws Passing {
    if (found != null && receivedBytes < Math.min(promisedBytes, askedBytes)) {
      throw new Passing(
          "the answer ended after %s of %s bytes".formatted(receivedBytes, promisedBytes));
    }
    return found;
  }
}
