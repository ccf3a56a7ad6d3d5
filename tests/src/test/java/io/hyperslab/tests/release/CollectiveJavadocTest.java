package io.hyperslab.tests.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.tests.support.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A call that some rank leaves out fails the job, so each call's Javadoc says who must make it. */
class CollectiveJavadocTest {
  private static final Pattern CALL =
      Pattern.compile(
          "(?<doc>/\\*\\*[^*]*+(?:\\*(?!/)[^*]*+)*+\\*/\n)?(?:  @.*\n)*  public (?<name>[^({;=]*)\\(");
  private static final Pattern WHO =
      Pattern.compile("\\b(Collective|Independent|Local|Not[\\s*]+collective)\\b");

  @ParameterizedTest
  @CsvSource({
    "engine, array, ArrayFile ArrayWriter ArrayReader Contents Batch NextRecord ArrayFileRequest",
    "engine, file, ParallelFile FileRequest",
    "engine, comm, Communicator MessageCalls MovementCalls ReductionCalls",
    "engine, comm, CartesianGrid Job Message Request",
    "engine, window, Window Epoch Post",
    "format-h5, h5/part, H5PartFile Step Field Attributed"
  })
  void everyCallSaysWhetherItIsCollective(String module, String folder, String classes)
      throws IOException {
    for (String name : classes.split(" ", -1)) {
      String file = "%s/src/main/java/io/hyperslab/%s/%s.java".formatted(module, folder, name);
      assertThat(CALL.matcher(Files.readString(Shared.project().resolve(file))).results())
          .as(name)
          .isNotEmpty()
          .filteredOn(call -> call.group("doc") == null || !WHO.matcher(call.group("doc")).find())
          .map(call -> call.group("name"))
          .isSubsetOf("String toString");
    }
  }
}
