package io.hyperslab.tests.file;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.comm.Communicator;
import io.hyperslab.file.Access;
import io.hyperslab.file.ParallelFile;
import io.hyperslab.tests.support.Jvm;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Reserving space where the kernel is made to answer {@code fallocate} as other file systems do.
 */
@Tag("reference")
class ReservationTest {
  /** Runs a command in which fallocate fails with an error if its mode is at least some number. */
  private static final String FILTERED =
      """
      import ctypes, errno, os, platform, struct, sys
      call = {"x86_64": 285, "aarch64": 47}[platform.machine()]
      LOAD, IF_EQUAL, IF_AT_LEAST, RETURN, ERRNO, ALLOW = 0x20, 0x15, 0x35, 0x06, 0x50000, 0x7FFF0000
      steps = [(LOAD, 0, 0, 0), (IF_EQUAL, 0, 3, call), (LOAD, 0, 0, 24), (IF_AT_LEAST, 0, 1, int(sys.argv[1])),
               (RETURN, 0, 0, ERRNO | getattr(errno, sys.argv[2])), (RETURN, 0, 0, ALLOW)]
      code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
      SET_SECCOMP, SET_NO_NEW_PRIVS = 22, 38
      prctl = ctypes.CDLL(None).prctl
      assert prctl(SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0
      assert prctl(SET_SECCOMP, 2, struct.pack("HP", len(steps), ctypes.addressof(code)), 0, 0) == 0
      os.execv(sys.argv[3], sys.argv[3:])
      """;

  @ParameterizedTest
  @CsvSource({
    "1, EOPNOTSUPP, 3000000",
    "0, EOPNOTSUPP, 3000000",
    "0, ENOSPC, No space left on device",
    "0, EDQUOT, Disk quota exceeded",
    "1, EIO, Input/output error"
  })
  void aLackOfSupportIsWorkedRoundAndOtherErrorsAreNamed(
      int leastMode, String error, String outcome, @TempDir Path folder) throws IOException {
    var program = Jvm.command(Jvm.flags(), Program.class, folder.resolve("file")).command();
    assertThat(Tools.python(FILTERED, leastMode, error, program).strip()).endsWith(outcome);
  }

  /** Prints the file's final size, or the failure. */
  static final class Program {
    private Program() {}

    public static void main(String[] args) {
      Path path = Path.of(args[0]);
      try (ParallelFile file = ParallelFile.open(Communicator.self(), path, Access.CREATE)) {
        file.preallocate(1_000_000);
        file.resize(2_000_000);
        file.preallocate(2_000_000);
        file.preallocate(3_000_000);
        System.out.println(Files.size(path));
      } catch (IOException e) {
        System.out.println(e.getMessage());
      }
    }
  }
}
