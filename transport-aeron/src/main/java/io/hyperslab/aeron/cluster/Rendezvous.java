package io.hyperslab.aeron.cluster;

import io.hyperslab.HyperslabException;
import io.hyperslab.JobFailedException;
import io.hyperslab.aeron.host.Setting;
import io.hyperslab.aeron.host.Threads;
import io.hyperslab.aeron.host.Token;
import io.hyperslab.internal.process.ExitCleanup;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * An all-gather through a shared folder, for ranks that cannot reach each other yet.
 *
 * <p>Rank 0 writes a call with a random word; each rank answers with that word, a random word of
 * its own and its entries; rank 0 writes all the answers as the result. A rank accepts only a file
 * that holds its own word, so what a killed job left in the folder misleads nobody.
 */
public final class Rendezvous implements AutoCloseable {
  /** Ends a wait that has become pointless. */
  @FunctionalInterface
  public interface Check {
    /** Throws if the job has failed. */
    void run() throws IOException;
  }

  private static final String CALL = "call";
  private static final String WORD = "word";
  private static final String SIZE = "size";
  private static final String ERROR = "error";
  private static final String PREFIX = ".hyperslab-job-";
  private static final int MOST_RANKS_NAMED = 8;

  /** Ranks that wait keep their folder fresher than this, by more than any two clocks differ. */
  private static final Duration ABANDONED = Duration.ofMinutes(10);

  private final Path folder;
  private final JobSlot placement;
  private final Duration limit;
  private final Check check;
  private final List<String> written = new ArrayList<>();
  private int round;
  private long startNanos;

  /** Meets in a folder of this user's own inside {@code parent}, waiting at most {@code limit}. */
  public Rendezvous(Path parent, JobSlot placement, Duration limit, Check check)
      throws IOException {
    this.folder = parent.resolve(PREFIX + placement.jobName());
    this.placement = placement;
    this.limit = limit;
    this.check = check;
    try {
      Files.createDirectories(parent);
      if (parent.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        Files.createDirectories(
            folder,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      } else {
        Files.createDirectories(folder);
      }
    } catch (IOException e) {
      throw new HyperslabException(
          "the ranks cannot meet in %s (%s); set %s to a folder that all of them can write"
              .formatted(parent.toAbsolutePath(), e, Setting.JOB_DIR.variable()),
          e);
    }
    ExitCleanup.add(folder);
    if (placement.rank() == 0) {
      sweep(parent);
    }
  }

  /** Deletes the folders of this user's jobs that were killed while their ranks met. */
  private void sweep(Path parent) {
    try (var others = Files.newDirectoryStream(parent, PREFIX + "*")) {
      for (Path other : others) {
        if (!other.equals(folder)
            && Files.isDirectory(other, LinkOption.NOFOLLOW_LINKS)
            && Files.getOwner(other).equals(Files.getOwner(folder))
            && Files.getLastModifiedTime(other)
                .toInstant()
                .isBefore(Instant.now().minus(ABANDONED))) {
          try (var files = Files.newDirectoryStream(other, "{call,answer,result,draft}-*")) {
            files.forEach(file -> file.toFile().delete());
          }
          other.toFile().delete();
        }
      }
    } catch (IOException | DirectoryIteratorException _) {
      return; // Another job is sweeping too, or the parent cannot be listed.
    }
  }

  /** Collective: returns every rank's entries, or throws what a rank passed to {@link #refuse}. */
  public List<Map<String, String>> exchange(Map<String, String> entries) throws IOException {
    round++;
    startNanos = System.nanoTime();
    Map<String, String> answer = new HashMap<>(entries);
    answer.put(WORD, Token.random().text());
    answer.put(SIZE, Integer.toString(placement.size()));
    Map<String, String> result = placement.rank() == 0 ? collect(answer) : answer(answer);
    List<Map<String, String>> all = new ArrayList<>();
    for (int rank = 0; rank < placement.size(); rank++) {
      all.add(new HashMap<>());
    }
    result.forEach((key, value) -> {
      int dot = key.indexOf('.');
      int rank = Integer.parseInt(key, 0, dot, 10);
      if (rank < all.size()) {
        all.get(rank).put(key.substring(dot + 1), value);
      }
    });
    for (int rank = 0; rank < all.size(); rank++) {
      String error = all.get(rank).get(ERROR);
      if (error != null) {
        throw new JobFailedException("rank " + rank + " cannot join the job: " + error);
      }
    }
    return all;
  }

  /** The entries with which a rank makes an exchange fail on every rank. */
  public static Map<String, String> refuse(IOException reason) {
    return Map.of(ERROR, String.valueOf(reason.getMessage()));
  }

  private Map<String, String> collect(Map<String, String> own) throws IOException {
    String word = own.getOrDefault(WORD, "");
    write(CALL + "-" + round, Map.of(WORD, word, SIZE, Integer.toString(placement.size())));
    Map<String, String> result = new HashMap<>();
    own.forEach((key, value) -> result.put("0." + key, value));
    List<Integer> missing = new ArrayList<>(IntStream.range(1, placement.size()).boxed().toList());
    while (true) {
      List<Integer> still = new ArrayList<>();
      for (int rank : missing) {
        Map<String, String> answer = read("answer-" + round + "-" + rank);
        if (word.equals(answer.get(CALL))) {
          answer.forEach((key, value) -> result.put(rank + "." + key, value));
          if (!Objects.equals(answer.get(SIZE), own.get(SIZE))) {
            result.put(
                rank + "." + ERROR,
                "it counts %s ranks, but rank 0 counts %s"
                    .formatted(answer.get(SIZE), own.get(SIZE)));
          }
        } else {
          still.add(rank);
        }
      }
      missing = still;
      if (missing.isEmpty() || !pause(limit)) {
        break;
      }
    }
    if (!missing.isEmpty()) {
      String names = missing.subList(0, Math.min(missing.size(), MOST_RANKS_NAMED)).toString();
      result.put(
          missing.getFirst() + "." + ERROR,
          late("%d of %d ranks %s".formatted(missing.size(), placement.size(), names)));
    }
    write("result-" + round, result);
    return result;
  }

  private Map<String, String> answer(Map<String, String> own) throws IOException {
    // Once rank 0 has called, it knows better who is missing: give it the time to say so.
    do {
      String call = read(CALL + "-" + round).get(WORD);
      if (call != null && !call.equals(own.put(CALL, call))) {
        write("answer-" + round + "-" + placement.rank(), own);
      }
      Map<String, String> result = read("result-" + round);
      if (Objects.equals(own.get(WORD), result.get(placement.rank() + "." + WORD))) {
        return result;
      }
    } while (pause(own.containsKey(CALL) ? limit.multipliedBy(2) : limit));
    throw new JobFailedException(
        "rank " + placement.rank() + " cannot join the job: " + late("rank 0"));
  }

  private String late(String who) {
    return "%s did not come to %s within %d s; every rank must see that folder (%s sets the limit)"
        .formatted(
            who, folder.toAbsolutePath(), limit.toSeconds(), Setting.JOIN_SECONDS.variable());
  }

  private boolean pause(Duration most) throws IOException {
    check.run();
    long waitedNanos = System.nanoTime() - startNanos;
    Threads.pause(Math.clamp(waitedNanos / 20, 2_000_000, 250_000_000));
    if (waitedNanos > TimeUnit.SECONDS.toNanos(10)) {
      folder.toFile().setLastModified(System.currentTimeMillis());
    }
    // Opening the folder makes an NFS client forget that a name was missing.
    try (var _ = Files.newDirectoryStream(folder)) {
      return waitedNanos < most.toNanos();
    }
  }

  private Map<String, String> read(String name) throws IOException {
    Properties entries = new Properties();
    try (InputStream in = Files.newInputStream(folder.resolve(name))) {
      entries.load(in);
    } catch (NoSuchFileException e) {
      return Map.of();
    }
    Map<String, String> map = new HashMap<>();
    entries.forEach((key, value) -> map.put(key.toString(), value.toString()));
    return map;
  }

  private void write(String name, Map<String, String> entries) throws IOException {
    Path draft = Files.createTempFile(folder, "draft-", ""); // Readable by this user alone.
    if (!Files.getOwner(draft).equals(Files.getOwner(folder))) {
      Files.delete(draft);
      throw new HyperslabException(folder + " belongs to another user, who could join the job");
    }
    Properties properties = new Properties();
    properties.putAll(entries);
    try (OutputStream out = Files.newOutputStream(draft)) {
      properties.store(out, null);
    }
    Files.move(draft, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    written.add(name);
    if (!name.startsWith("result")) { // A refusal must outlast rank 0, for slower ranks to read.
      ExitCleanup.add(folder.resolve(name));
    }
  }

  /**
   * Ends the meeting after its last exchange, so that a job that is killed later leaves nothing.
   * Rank 0's files stay until the others have taken theirs away, which shows that they have read
   * them.
   */
  public void adjourn() throws IOException {
    if (placement.rank() > 0) {
      close();
      return;
    }
    Thread.ofPlatform().name("hyperslab-adjourn").daemon().start(this::closeOnceRead);
  }

  private void closeOnceRead() {
    startNanos = System.nanoTime();
    try {
      for (int rank = 1; rank < placement.size(); rank++) {
        while (Files.exists(folder.resolve("answer-" + round + "-" + rank))) {
          if (!pause(limit)) {
            return;
          }
        }
      }
      close();
    } catch (IOException _) {
      return; // The job has failed or ended, and closes this itself.
    }
  }

  /** Deletes this rank's files, and the folder with the last of them. Call once all have joined. */
  @Override
  public synchronized void close() throws IOException {
    if (written.isEmpty()) {
      return;
    }
    for (String name : written) {
      ExitCleanup.remove(folder.resolve(name));
      Files.deleteIfExists(folder.resolve(name));
    }
    written.clear();
    ExitCleanup.remove(folder);
    folder.toFile().delete(); // Refused while another rank's files remain.
  }
}
