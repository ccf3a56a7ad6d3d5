package io.hyperslab.tests.commit;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.comm.Communicator;
import io.hyperslab.tests.support.disk.DiskHistory;
import io.hyperslab.tests.support.disk.SimulatedDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.zip.CRC32C;

/** The distinct files that crashes could leave of a job, and our own verdict on each. */
final class CrashStates {
  /** What a crash left, and the commits that it may hold. */
  @SuppressWarnings("ArrayRecordComponent")
  record State(String label, byte[] bytes, List<Picture> allowed) {}

  private CrashStates() {}

  /** Returns the file after every prefix of the job's writes. */
  static List<State> ofKills(RecordedJob job) {
    var states = new ArrayList<State>();
    DiskHistory history = job.history();
    var seen = new HashSet<Object>();
    for (int at = job.first(); at <= job.last(); at++) {
      byte[] bytes = history.afterKill(RecordedJob.NAME, at).orElseThrow();
      add(new State("a kill at " + at, bytes, job.allowedAt(at)), seen, states);
    }
    return states;
  }

  /** Returns up to {@code count} files, none of which a kill could leave. */
  static List<State> ofPowerLosses(RecordedJob job, int count) {
    var seen = new HashSet<Object>();
    ofKills(job).forEach(state -> add(state, seen, new ArrayList<>()));
    var states = new ArrayList<State>();
    DiskHistory history = job.history();
    var random = new Random(count);
    for (int tries = 0; states.size() < count && tries < 20 * count; tries++) {
      int at = random.nextInt(job.first(), job.last() + 1);
      byte[] bytes = history.afterPowerLoss(RecordedJob.NAME, at, random).orElseThrow();
      add(new State("power loss " + tries + " at " + at, bytes, job.allowedAt(at)), seen, states);
    }
    return states;
  }

  private static void add(State state, Set<Object> seen, List<State> states) {
    int allowed = System.identityHashCode(state.allowed().getFirst()) + state.allowed().size();
    var crc = new CRC32C();
    crc.update(state.bytes());
    if (seen.add(List.of(crc.getValue(), state.bytes().length, allowed))) {
      states.add(state);
    }
  }

  /** Requires that a reader sees exactly one of the state's commits, and returns it. */
  static Picture requireOneCommit(State state, Path folder) throws IOException {
    Picture seen = picture(state.bytes(), folder, state.label());
    if (!state.allowed().contains(seen)) {
      throw new AssertionError(
          "%s leaves no one commit: %s"
              .formatted(
                  state.label(), state.allowed().stream().map(seen::differenceFrom).toList()));
    }
    return seen;
  }

  /**
   * Requires that a writer comes to the commit that a reader saw, wherever a second crash cuts its
   * opening short, and then can go on. Returns the files that second kills leave.
   */
  static List<State> requireRecovery(State state, Picture seen, Path folder) throws IOException {
    Path path = Files.write(folder.resolve(RecordedJob.NAME), state.bytes());
    var disk = new SimulatedDisk(folder);
    int start = disk.now();
    int opened;
    Picture grown;
    try (var file = ArrayFile.open(disk.path(RecordedJob.NAME), SimulatedDisk.OPTIONS.writable())) {
      opened = disk.now();
      new RandomChanges(Communicator.self(), 1).append(file, 2);
      grown = Picture.of(file);
    }
    if (!Picture.of(path).values().equals(grown.values())) {
      throw new AssertionError(state.label() + ": " + Picture.of(path).differenceFrom(grown));
    }
    DiskHistory history = disk.history();
    var random = new Random(start);
    var kills = new ArrayList<State>();
    var known = new HashSet<Object>();
    var all = new ArrayList<State>();
    for (int at = start + 1; at <= opened; at++) {
      String label = state.label() + ", and another at " + at;
      byte[] killed = history.afterKill(RecordedJob.NAME, at).orElseThrow();
      byte[] lost = history.afterPowerLoss(RecordedJob.NAME, at, random).orElseThrow();
      add(new State(label, killed, List.of(seen)), known, kills);
      add(new State(label, lost, List.of(seen)), known, all);
    }
    all.addAll(kills);
    for (State again : all) {
      requireOneCommit(again, folder);
    }
    return kills.stream()
        .map(kill -> new State(kill.label(), kill.bytes(), state.allowed()))
        .toList();
  }

  private static Picture picture(byte[] bytes, Path folder, String label) throws IOException {
    Path path = Files.write(folder.resolve(RecordedJob.NAME), bytes);
    try {
      return Picture.of(path);
    } catch (IOException e) {
      throw new AssertionError(label + " leaves a file that cannot be read", e);
    }
  }
}
