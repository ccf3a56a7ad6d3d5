package io.hyperslab.tests.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A real S3 server, with every port on loopback and no telemetry. It ends within ten minutes. */
public final class Seaweed implements AutoCloseable {
  private final Process process;
  private final Path log;
  private final String host;

  /** Starts it. Anyone may read the bucket "open". */
  public Seaweed(Path folder) throws IOException {
    String weed = System.getenv("HYPERSLAB_WEED");
    assertThat(weed).as("HYPERSLAB_WEED, the program of SeaweedFS").isNotBlank();
    Path users =
        Files.writeString(
            folder.resolve("users.json"),
            """
            {"identities": [
              {"name": "anonymous", "actions": ["Read:open"]},
              {"name": "owner", "actions": ["Admin", "Read", "Write", "List"],
               "credentials": [{"accessKey": "%s", "secretKey": "%s"}]}]}
            """
                .formatted(AwsSettings.KEY_ID, AwsSettings.SECRET));
    var flags = new ArrayList<String>();
    var reserved = new ArrayList<ServerSocket>();
    for (String part : List.of("s3", "master", "volume", "filer")) {
      for (String kind : List.of("port", "port.grpc")) {
        reserved.add(new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1")));
        flags.add("-%s.%s=%s".formatted(part, kind, reserved.getLast().getLocalPort()));
      }
    }
    host = "127.0.0.1:" + reserved.getFirst().getLocalPort();
    for (ServerSocket socket : reserved) {
      socket.close();
    }
    log = folder.resolve("log");
    process =
        Tools.command(
                List.of("timeout", "-s", "KILL", 600, weed, "server", "-s3", flags),
                List.of("-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"),
                List.of("-s3.port.iceberg=0", "-s3.config=" + users, "-dir=" + folder),
                List.of("-master.volumeSizeLimitMB=256", "-volume.max=64"),
                List.of("-volume.minFreeSpace=100MiB", "-master.electionTimeout=1s"),
                "-filer.localSocket=" + folder.resolve("filer.sock"),
                "-s3.localSocket=" + folder.resolve("s3.sock"))
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
  }

  public String host() {
    return host;
  }

  /** Waits until the server says that it listens. */
  public void awaitStart() throws IOException, InterruptedException {
    while (!Files.readString(log).contains("Start Seaweed S3 API Server")) {
      assertThat(process.isAlive()).as("SeaweedFS runs:%n%s", Files.readString(log)).isTrue();
      Thread.sleep(50);
    }
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
  }
}
