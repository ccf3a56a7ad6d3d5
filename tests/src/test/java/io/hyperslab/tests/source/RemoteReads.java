package io.hyperslab.tests.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.source.RemoteOptions;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** The soak test's reads from a server on loopback, in each way that they can end. */
public final class RemoteReads {
  private RemoteReads() {}

  /** Reads a variable of integers by ranges, in one download, and from a server that fails. */
  public static void run(Path path, String variable) throws IOException {
    int[] values;
    try (var file = ArrayFile.open(path)) {
      values = file.readInts(variable);
    }
    try (var server = new WebServer()) {
      URI address = server.put("file", Files.readAllBytes(path));
      assertThat(Arrays.mismatch(read(address, variable), values)).isNegative();
      server.fault = WebServer.Answer::whole;
      assertThat(Arrays.mismatch(read(address, variable), values)).isNegative();
      server.fault = answer -> answer.missingBytes = answer.start > 0 ? 1 : 0;
      assertThatIOException().isThrownBy(() -> read(address, variable));
      server.fault = answer -> answer.refuse(403);
      assertThatIOException().isThrownBy(() -> read(address, variable));
    }
  }

  private static int[] read(URI address, String variable) throws IOException {
    RemoteOptions once = RemoteOptions.defaults().withRetries(0);
    try (var file = ArrayFile.open(address, FileOptions.defaults().withRemote(once))) {
      return file.readInts(variable);
    }
  }
}
