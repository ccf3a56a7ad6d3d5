package io.hyperslab.gates.counts;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each kind of gate fails on a program that does a little more. It needs strace. */
@Tag("reference")
class CountGateTest {
  /** One more collective, system call and array in each step. */
  static final class WastefulSteps {
    static volatile byte[] garbage = {};

    public static void main(String[] args) throws IOException {
      SmallSteps.run(
          SmallSteps.Kind.valueOf(args[0]),
          world -> {
            world.barrier();
            if (world.rank() == 0 && !new File("absent").exists()) {
              garbage = new byte[2048];
            }
          });
    }
  }

  /** A first write that links a native call, as an eager engine would. */
  static final class WastefulWrite {
    @SuppressWarnings("restricted")
    public static void main(String[] args) throws IOException {
      Linker.nativeLinker().downcallHandle(FunctionDescriptor.ofVoid());
      FirstWrite.main(args);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CDF5_WRITE.COLLECTIVES",
        "CDF5_WRITE.SYSTEM_CALLS",
        "CDF5_WRITE.ALLOCATION",
        "cdf5.CLASSES",
        "cdf5.GENERATED_CLASSES"
      })
  void aLittleWasteFailsTheGate(String name) throws Exception {
    CountGate gate =
        CountGate.all().stream().filter(each -> each.toString().endsWith(name)).findAny().get();
    var text = new ByteArrayOutputStream();
    var out = new PrintStream(text, true, StandardCharsets.UTF_8);
    Class<?> wasteful = name.startsWith("cdf5") ? WastefulWrite.class : WastefulSteps.class;
    assertThat(gate.on(wasteful).passes(out)).as(text::toString).isFalse();
    assertThat(text.toString(StandardCharsets.UTF_8)).startsWith("FAIL");
  }
}
