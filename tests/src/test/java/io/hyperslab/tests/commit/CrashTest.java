package io.hyperslab.tests.commit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.cdf.Cdf;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.schema.Format;
import io.hyperslab.tests.commit.CrashStates.State;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whenever a kill or a power loss ends a random job, the file holds exactly one commit. */
class CrashTest {
  private static final long SEED = Long.getLong("commit.seed", 1);
  private static final int STEPS = Integer.getInteger("commit.steps", 14);
  private static final int POWER_LOSSES = 400;

  @TempDir Path folder;
  private Path scratch;

  @BeforeEach
  void makeScratch() throws IOException {
    scratch = Files.createDirectory(folder.resolve("scratch"));
  }

  static Stream<Arguments> jobs() {
    return Stream.of(
        Arguments.of(Cdf.V1, 1),
        Arguments.of(Cdf.V2, 2),
        Arguments.of(Cdf.V5, 1),
        Arguments.of(Hdf5.FORMAT, 1),
        Arguments.of(Hdf5.FORMAT, 2),
        Arguments.of(NetCdf4.FORMAT, 1),
        Arguments.of(NetCdf4.FORMAT, 2));
  }

  private RecordedJob run(Format format, int rankCount) throws IOException {
    return RecordedJob.run(
        folder, format, rankCount, 31 * SEED + format.id().hashCode() + rankCount, STEPS);
  }

  @ParameterizedTest
  @MethodSource("jobs")
  void weReadOneCommit(Format format, int rankCount) throws IOException {
    requireOneCommit(run(format, rankCount));
  }

  /** Returns the states that crashes during recovery leave. */
  private List<State> requireOneCommit(RecordedJob job) throws IOException {
    var states = new ArrayList<>(CrashStates.ofKills(job));
    states.addAll(CrashStates.ofPowerLosses(job, POWER_LOSSES));
    assertThat(states).hasSizeGreaterThan(100);
    var recovering = new ArrayList<State>();
    for (int i = 0; i < states.size(); i++) {
      Picture seen = CrashStates.requireOneCommit(states.get(i), scratch);
      if (i % 7 == 0) {
        recovering.addAll(CrashStates.requireRecovery(states.get(i), seen, scratch));
      }
    }
    return recovering;
  }

  @Tag("reference")
  @ParameterizedTest
  @MethodSource("jobs")
  void otherLibrariesFindAllThatWasCommitted(Format format, int rankCount) throws IOException {
    RecordedJob job = run(format, rankCount);
    List<String> readers =
        format.equals(Hdf5.FORMAT)
            ? List.of("h5py")
            : format.equals(NetCdf4.FORMAT) ? List.of("h5py", "netcdf") : List.of("netcdf");
    requireOthers(job, List.of(), readers);
  }

  @Tag("reference")
  @ParameterizedTest
  @ValueSource(
      strings = {"earliest", "latest", "user block", "paged", "NETCDF4", "NETCDF3_CLASSIC"})
  void soItIsWithOtherWritersFiles(String kind) throws IOException {
    ForeignFiles.make(folder.resolve(RecordedJob.NAME), kind);
    RecordedJob job = RecordedJob.run(folder, null, 1, 31 * SEED + kind.hashCode(), STEPS * 2 / 3);
    List<String> readers =
        switch (kind) {
          case "NETCDF4" -> List.of("h5py", "netcdf");
          case "NETCDF3_CLASSIC" -> List.of("netcdf");
          default -> List.of("h5py");
        };
    requireOthers(job, requireOneCommit(job), readers);
  }

  private void requireOthers(RecordedJob job, List<State> more, List<String> readers)
      throws IOException {
    var states = new ArrayList<>(CrashStates.ofKills(job));
    states.addAll(CrashStates.ofPowerLosses(job, POWER_LOSSES / 4));
    states.addAll(more);
    OtherLibraries.requireCommitted(states, scratch, readers);
  }

  @Test
  void withoutTheJournalCrashesLeaveParts() throws IOException {
    RecordedJob job = run(NetCdf4.FORMAT, 1);
    for (List<State> states :
        List.of(CrashStates.ofKills(job), CrashStates.ofPowerLosses(job, POWER_LOSSES))) {
      assertThatThrownBy(
              () -> {
                for (State state : states) {
                  CrashStates.requireOneCommit(withoutAnchor(state), scratch);
                }
              })
          .isInstanceOf(AssertionError.class)
          .hasMessageContaining("leaves no one commit");
    }
  }

  /** Nothing but the anchor leads to the journal. */
  private static State withoutAnchor(State state) {
    byte[] bytes = state.bytes().clone();
    bytes[new String(bytes, ISO_8859_1).indexOf("HSJA")] = 0;
    return new State(state.label(), bytes, state.allowed());
  }
}
