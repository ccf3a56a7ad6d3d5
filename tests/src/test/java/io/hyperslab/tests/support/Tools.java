package io.hyperslab.tests.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs outside programs, with a deadline. A missing program fails the test. */
public final class Tools {
  private static final long DEADLINE_SECONDS = 240;

  private Tools() {}

  /** How a program ended. */
  public record Result(int status, String out, String err) {
    /** Requires success, and returns the standard output. */
    public String ok() {
      assertThat(status).as("exit status, after:%n%s%n%s", out, err).isZero();
      return out;
    }
  }

  /** Prepares a command; an argument that is a list stands for its items. */
  public static ProcessBuilder command(Object... arguments) {
    var words = new ArrayList<String>();
    flatten(List.of(arguments), words);
    var builder = new ProcessBuilder(words);
    builder.environment().put("LC_ALL", "C.UTF-8");
    return builder;
  }

  private static void flatten(List<?> arguments, List<String> words) {
    for (Object argument : arguments) {
      if (argument instanceof List<?> several) {
        flatten(several, words);
      } else {
        words.add(argument.toString());
      }
    }
  }

  /** Runs a command to its end. */
  public static Result run(Object... arguments) throws IOException {
    return run(command(arguments));
  }

  /** Runs a prepared command to its end. */
  public static Result run(ProcessBuilder builder) throws IOException {
    Path out = Files.createTempFile("hyperslab-test", ".out");
    Path err = Files.createTempFile("hyperslab-test", ".err");
    try {
      Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
      try {
        process.getOutputStream().close();
        boolean ended = process.waitFor(DEADLINE_SECONDS, TimeUnit.SECONDS);
        assertThat(ended).as("%s ends in time; so far:%n%s", builder.command(), text(err)).isTrue();
        return new Result(process.exitValue(), text(out), text(err));
      } finally {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while running " + builder.command());
    } finally {
      Files.delete(out);
      Files.delete(err);
    }
  }

  /** Runs Python source with h5py, netCDF4, xarray and hdf5plugin; returns what it printed. */
  public static String python(String source, Object... arguments) throws IOException {
    return pythonOf("HYPERSLAB_PYTHON", source, arguments);
  }

  /** Runs Python source with VTK; returns what it printed. */
  public static String vtk(String source, Object... arguments) throws IOException {
    return pythonOf("HYPERSLAB_VTK_PYTHON", source, arguments);
  }

  private static String pythonOf(String variable, String source, Object[] arguments)
      throws IOException {
    String python = System.getenv(variable);
    assertThat(python).as("%s, a Python with reference tools", variable).isNotBlank();
    return run(python, "-c", source, List.of(arguments)).ok();
  }

  /** Runs a native peer program under "mpich" or "openmpi"; returns what it printed. */
  public static String peer(String mpi, int ranks, Object... programAndArguments)
      throws IOException {
    Path peer = Shared.project().resolve("bench/peers/peer");
    return run(peer, mpi, ranks, List.of(programAndArguments)).ok();
  }

  private static String text(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8);
  }
}
