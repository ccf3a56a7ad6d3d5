package io.hyperslab.gates;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;

class GatesTest {
  private static final GateCase OURS = new GateCase("a.Case", "ours", Map.of());
  private static final Gate RATIO = new Gate.Ratio(OURS, "hand", 1.5);
  private static final Gate ALLOCATION = new Gate.Allocation(OURS);

  private static List<Gate> failures(BiFunction<GateCase, Integer, GateCase.Score> meter) {
    var out = new PrintStream(OutputStream.nullOutputStream());
    return Gates.run(List.of(RATIO, ALLOCATION), meter, out);
  }

  @Test
  void aSlowMachinePassesWithOneMeasurementOfEachSide() {
    List<String> measured = new ArrayList<>();
    List<Gate> failed =
        failures((trial, _) -> {
          measured.add(trial.method());
          return new GateCase.Score(trial.equals(OURS) ? 1.4e9 : 1e9, 0.5);
        });
    assertThat(failed).isEmpty();
    assertThat(measured).containsExactly("ours", "hand");
  }

  @Test
  void noiseThatEndsPasses() {
    assertThat(
            failures((trial, attempt) ->
                new GateCase.Score(trial.equals(OURS) && attempt < Gates.ATTEMPTS ? 900 : 100, 0)))
        .isEmpty();
  }

  @Test
  void aLastingSlowdownFails() {
    assertThat(failures((trial, _) -> new GateCase.Score(trial.equals(OURS) ? 160 : 100, 0)))
        .containsExactly(RATIO);
  }

  @Test
  void oneObjectACallFails() {
    assertThat(failures((_, _) -> new GateCase.Score(100, 16))).containsExactly(ALLOCATION);
  }
}
