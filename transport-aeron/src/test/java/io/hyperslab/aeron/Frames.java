package io.hyperslab.aeron;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.JobFailedException;
import io.hyperslab.aeron.host.Setting;
import io.hyperslab.aeron.rank.AeronProvider;
import io.hyperslab.internal.ranks.transport.FrameHandler;
import io.hyperslab.internal.ranks.transport.Transport;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;

/** A rank that uses the bare transport. Arguments: a scenario, and a folder for its notes. */
final class Frames implements FrameHandler {
  private static final int FRAMES_PER_PAIR = 1500;

  private final Transport transport;
  private final Path notes;
  private final int[] received;

  private Frames(Transport transport, Path notes) {
    this.transport = transport;
    this.notes = notes;
    this.received = new int[transport.size()];
  }

  public static void main(String[] args) throws Exception {
    String scenario = args[0];
    if (scenario.equals("never-joins") && Setting.RANK.number(0, 0) == 1) {
      return;
    }
    try (Transport transport = new AeronProvider().join().orElseThrow()) {
      Frames frames = new Frames(transport, Path.of(args[1]));
      if (scenario.equals("exchange")) {
        // The flag must neither harm the transport nor be lost.
        Thread.currentThread().interrupt();
        frames.exchange(FRAMES_PER_PAIR / 2);
        assertThat(Thread.interrupted()).isTrue();
        frames.exchange(FRAMES_PER_PAIR);
        frames.note("done", "host " + transport.hostOf(transport.rank()));
      } else {
        frames.suffer(scenario);
      }
    }
  }

  /**
   * Rank 1 misbehaves inside a traced call; the others wait to be told, and note what they hear.
   */
  private void suffer(String scenario) throws Exception {
    try {
      exchange(10);
      transport.trace().ifPresent(trace -> trace.begin("receive", 0, null, 24));
      note("pid", Long.toString(ProcessHandle.current().pid()));
      if (transport.rank() == 1) {
        misbehave(scenario);
      }
      while (true) {
        pause();
      }
    } catch (JobFailedException e) {
      note("told", e.getMessage());
      throw e;
    }
  }

  private void misbehave(String scenario) {
    switch (scenario) {
      case "exits" -> System.exit(0);
      case "halts" -> Runtime.getRuntime().halt(3);
      case "throws" -> {
        transport.fail("rank 1 left early"); // As the engine does when a Job closes.
        throw new ArithmeticException("no such number");
      }
      case "fails" -> transport.fail("rank 1 gave up: température ≠ 温度");
      default -> assertThat(scenario).isEqualTo("waits");
    }
  }

  private void note(String name, String text) throws IOException {
    Path draft = Files.writeString(notes.resolve("draft-" + transport.rank()), text);
    Files.move(draft, notes.resolve(name + "-" + transport.rank()));
  }

  /** Sends to every rank until each has sent it so many frames in all. */
  private void exchange(int total) throws IOException {
    int first = total == FRAMES_PER_PAIR ? total / 2 : 0;
    for (int index = first; index < total; index++) {
      for (int peer = 0; peer < transport.size(); peer++) {
        if (peer != transport.rank()) {
          send(peer, index);
        }
      }
    }
    for (int peer = 0; peer < transport.size(); peer++) {
      while (peer != transport.rank() && received[peer] < total) {
        pause();
      }
    }
  }

  private void send(int peer, int index) throws IOException {
    int length = lengthOf(peer, index);
    long offset;
    while ((offset = transport.claim(peer, length)) == Transport.NO_ROOM) {
      pause();
    }
    MemorySegment frame = transport.claimedMemory().asSlice(offset, length);
    frame.fill((byte) (index + transport.rank())).set(ValueLayout.JAVA_LONG, 0, index);
    transport.commit();
  }

  private int lengthOf(int peer, int index) {
    int most = transport.maxFrameBytes(peer);
    return index % 7 == 0 ? most : 8 + index * 977 % (index % 2 == 0 ? 60 : most - 8);
  }

  private void pause() throws IOException {
    if (transport.poll(this) == 0) {
      transport.park(200_000);
      Thread.yield();
    }
    String failure = transport.failure();
    if (failure != null) {
      throw new JobFailedException(failure);
    }
  }

  @Override
  public void onFrame(int rank, MemorySegment memory, long offsetBytes, int lengthBytes) {
    int index = received[rank]++;
    MemorySegment expected = MemorySegment.ofArray(new byte[lengthOf(rank, index)]);
    expected.fill((byte) (index + rank)).set(ValueLayout.JAVA_LONG_UNALIGNED, 0, index);
    if (memory.asSlice(offsetBytes, lengthBytes).mismatch(expected) >= 0) {
      transport.fail("frame " + index + " from rank " + rank + " is wrong");
    }
  }
}
