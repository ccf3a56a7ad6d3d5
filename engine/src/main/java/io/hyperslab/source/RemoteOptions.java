package io.hyperslab.source;

import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Immutable choices for reaching an address. */
public final class RemoteOptions {
  private static final RemoteOptions DEFAULTS =
      new RemoteOptions(Map.of(), Duration.ofSeconds(30), 3, 128, false);

  private static final Set<String> OWN_HEADERS =
      Set.of(
          "accept-encoding",
          "connection",
          "content-length",
          "expect",
          "host",
          "if-match",
          "if-range",
          "range",
          "upgrade");

  private final Map<String, String> headers;
  private final Duration timeout;
  private final int retries;
  private final int concurrency;
  private final boolean isAnonymous;

  private RemoteOptions(
      Map<String, String> headers,
      Duration timeout,
      int retries,
      int concurrency,
      boolean isAnonymous) {
    this.headers = headers;
    this.timeout = timeout;
    this.retries = retries;
    this.concurrency = concurrency;
    this.isAnonymous = isAnonymous;
  }

  /** Returns the options with no headers, 30 seconds, 3 retries and 128 requests at once. */
  public static RemoteOptions defaults() {
    return DEFAULTS;
  }

  /**
   * Adds or replaces a header of HTTP requests. It goes only to the scheme, host and port of the
   * address that is opened, and its value appears in no message.
   */
  public RemoteOptions withHeader(String name, String value) {
    if (!name.matches("[-!#$%&'*+.^_`|~0-9A-Za-z]+")) {
      // What stands in a name's place may be the secret.
      throw new IllegalArgumentException("a header's name must be one word, such as Authorization");
    }
    if (OWN_HEADERS.stream().anyMatch(name::equalsIgnoreCase)) {
      throw new IllegalArgumentException("the header " + name + " is set by the request itself");
    }
    if (!value.matches("[\\t -~]*")) {
      throw new IllegalArgumentException(
          "the value of the header " + name + " must be one line of printable ASCII");
    }
    var more = new TreeMap<String, String>(String.CASE_INSENSITIVE_ORDER);
    more.putAll(headers);
    more.put(name, value);
    return new RemoteOptions(
        Collections.unmodifiableMap(more), timeout, retries, concurrency, isAnonymous);
  }

  /** Sets how long a request may take to be answered, and then to bring each 16 KiB. */
  public RemoteOptions withTimeout(Duration limit) {
    if (limit.compareTo(Duration.ofMillis(1)) < 0 || limit.compareTo(Duration.ofDays(1)) > 0) {
      throw new IllegalArgumentException("a time limit must be from 1 ms to a day, not " + limit);
    }
    return new RemoteOptions(headers, limit, retries, concurrency, isAnonymous);
  }

  /** Sets how often a request is repeated after a failure that may pass. */
  public RemoteOptions withRetries(int count) {
    if (count < 0 || count > 100) {
      throw new IllegalArgumentException("retries must be from 0 to 100, not " + count);
    }
    return new RemoteOptions(headers, timeout, count, concurrency, isAnonymous);
  }

  /** Sets how many requests of one open file may be under way at once. */
  public RemoteOptions withConcurrency(int requests) {
    if (requests < 1 || requests > 1024) {
      throw new IllegalArgumentException("concurrency must be from 1 to 1024, not " + requests);
    }
    return new RemoteOptions(headers, timeout, retries, requests, isAnonymous);
  }

  /** Sends unsigned requests to S3 and looks for no credentials, as public buckets allow. */
  public RemoteOptions anonymous() {
    return new RemoteOptions(headers, timeout, retries, concurrency, true);
  }

  /** Returns the headers, by name. */
  public Map<String, String> headers() {
    return headers;
  }

  /** See {@link #withTimeout}. */
  public Duration timeout() {
    return timeout;
  }

  /** See {@link #withRetries}. */
  public int retries() {
    return retries;
  }

  /** See {@link #withConcurrency}. */
  public int concurrency() {
    return concurrency;
  }

  /** See {@link #anonymous}. */
  public boolean isAnonymous() {
    return isAnonymous;
  }

  @Override
  public String toString() {
    return "headers %s, time limit %s, %s retries, %s requests at once%s"
        .formatted(
            headers.keySet(), timeout, retries, concurrency, isAnonymous ? ", anonymous" : "");
  }
}
