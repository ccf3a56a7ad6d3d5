package io.hyperslab.tests.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A program that runs while a test does something to it. Closing kills what is left of it. */
public final class Background implements AutoCloseable {
  private final Path out = Files.createTempFile("hyperslab-test", ".out");
  private final Path err = Files.createTempFile("hyperslab-test", ".err");
  private final Process process;

  /** Starts a prepared command. */
  public Background(ProcessBuilder command) throws IOException {
    process = command.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    process.getOutputStream().close();
  }

  /** Returns the running program. */
  public ProcessHandle handle() {
    return process.toHandle();
  }

  /** Waits for its end. */
  public Tools.Result result() throws IOException {
    Notes.await("the end of process " + process.pid(), () -> !process.isAlive());
    return new Tools.Result(process.exitValue(), Files.readString(out), Files.readString(err));
  }

  @Override
  public void close() throws IOException {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
    Files.delete(out);
    Files.delete(err);
  }
}
