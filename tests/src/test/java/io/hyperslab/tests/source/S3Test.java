package io.hyperslab.tests.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.HyperslabException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.s3.S3;
import io.hyperslab.source.ByteSource;
import io.hyperslab.source.Location;
import io.hyperslab.source.RemoteOptions;
import io.hyperslab.tests.support.AwsSettings;
import io.hyperslab.tests.support.Cli;
import io.hyperslab.tests.support.Seaweed;
import io.hyperslab.tests.support.Shared;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.s3.S3Client;

/** A real S3 server, and the corpus from it and from every other kind of source. */
@Tag("reference")
class S3Test {
  private static final RemoteOptions USUAL = RemoteOptions.defaults();
  private static Seaweed seaweed;
  private static AwsSettings settings;
  private static S3Client client;

  @TempDir Path folder;

  @BeforeAll
  static void start(@TempDir Path store) throws IOException, InterruptedException {
    seaweed = new Seaweed(store);
    settings = new AwsSettings(seaweed.host());
    client = S3Client.builder().forcePathStyle(true).build();
    seaweed.awaitStart();
    for (String bucket : List.of("data", "open")) {
      client.createBucket(create -> create.bucket(bucket));
    }
  }

  @AfterAll
  static void stop() {
    try (Seaweed _ = seaweed;
        AwsSettings _ = settings) {
      client.close();
    }
  }

  /** Returns the digests, or the kind of failure and its reason. */
  private static Map<String, String> outcome(Samples.Opener opener, Object name)
      throws IOException {
    try {
      return Samples.digests(opener);
    } catch (HyperslabException e) {
      return Map.of(e.getClass().getName(), e.getMessage().replace(name.toString(), "FILE"));
    }
  }

  @Test
  void theCorpusHasTheSameDigestsFromBytesZipHttpAndS3() throws IOException {
    Path corpus = Shared.path("corpus");
    List<Path> files;
    try (var all = Files.walk(corpus)) {
      files = all.filter(Files::isRegularFile).sorted().toList();
    }
    Path archive = folder.resolve("corpus.zip");
    try (var zip = FileSystems.newFileSystem(archive, Map.of("create", true))) {
      for (int i = 0; i < files.size(); i++) {
        Files.copy(files.get(i), zip.getPath("file" + i));
      }
    }
    long digests = 0;
    try (var zip = FileSystems.newFileSystem(archive);
        var server = new WebServer()) {
      for (int i = 0; i < files.size(); i++) {
        Path path = files.get(i);
        byte[] bytes = Files.readAllBytes(path);
        Path entry = zip.getPath("file" + i);
        URI http = server.put("file" + i, bytes);
        Location s3 = Location.parse("s3://data/" + corpus.relativize(path));
        s3.upload(path, false, USUAL);
        Map<String, String> disk = outcome(() -> ArrayFile.open(path), path);
        assertThat(
                List.of(
                    outcome(() -> ArrayFile.open(bytes), "memory"),
                    outcome(() -> ArrayFile.open(entry), entry),
                    outcome(() -> ArrayFile.open(http), http),
                    outcome(() -> ArrayFile.open(s3), s3)))
            .as("%s", path)
            .containsOnly(disk);
        digests += disk.values().stream().filter(text -> text.matches("\\p{XDigit}{64}")).count();
      }
    }
    assertThat(digests).isGreaterThan(3000);
  }

  @Test
  void aLargeFileGoesInPartsAndReplacesNothingUnasked() throws IOException {
    byte[] bytes = new byte[(32 << 20) + 5];
    new Random(1).nextBytes(bytes);
    Path large = Files.write(folder.resolve("large"), bytes);
    Path small = Files.write(folder.resolve("small"), new byte[3]);
    Location target = Location.parse("s3://data/large");
    assertThat(target.exists(USUAL)).isFalse();
    target.upload(large, false, USUAL);
    assertThat(client.headObject(head -> head.bucket("data").key("large")).eTag()).endsWith("-3\"");
    for (Path another : List.of(small, large)) {
      assertThatThrownBy(() -> target.upload(another, false, USUAL))
          .isInstanceOf(FileAlreadyExistsException.class);
    }
    assertThat(client.listMultipartUploads(list -> list.bucket("data")).uploads()).isEmpty();
    try (ByteSource source = S3.source(client, "data", "large", USUAL)) {
      ByteBuffer stored = ByteBuffer.allocate((int) source.sizeBytes());
      source.read(0, stored);
      assertThat(stored.flip().mismatch(ByteBuffer.wrap(bytes))).isEqualTo(-1);
    }
    S3.upload(client, small, "data", "large", true, USUAL);
    assertThat(S3.source(client, "data", "large", USUAL).sizeBytes()).isEqualTo(3);
  }

  @Test
  void anObjectThatIsReplacedIsNeverMixed() throws IOException {
    Location target = Location.parse("s3://data/replaced.nc");
    target.upload(Samples.write(folder, Cdf.V5, 1), false, USUAL);
    try (var file = ArrayFile.open(target)) {
      target.upload(Samples.write(folder, Cdf.V5, 2), true, USUAL);
      assertThatThrownBy(() -> file.readInts(file.variable("packed")))
          .hasMessageContaining("changed while it was being read");
    }
  }

  @Test
  void anonymousAccessReadsOnlyWhatIsPublic() throws IOException {
    Path path = Samples.write(folder, NetCdf4.FORMAT, 1);
    Location shown = Location.parse("s3://open/é +%41?#.nc");
    Location hidden = Location.parse("s3://data/hidden.nc");
    shown.upload(path, false, USUAL);
    hidden.upload(path, false, USUAL);
    assertThat(client.listObjectsV2(list -> list.bucket("open")).contents())
        .anyMatch(object -> object.key().equals("é +%41?#.nc"));
    FileOptions anonymous = FileOptions.defaults().withRemote(USUAL.anonymous());
    try (var file = ArrayFile.open(shown, anonymous)) {
      assertThat(file.readInts(file.variable("packed"))).isEqualTo(Samples.values(1));
    }
    assertThatThrownBy(() -> ArrayFile.open(hidden, anonymous))
        .isInstanceOf(AccessDeniedException.class);
  }

  @Test
  void theCommandTakesItsSettingsFromTheEnvironment() throws IOException {
    Path path = Samples.write(folder, NetCdf4.FORMAT, 1);
    Location.parse("s3://data/command.nc").upload(path, false, USUAL);
    Tools.Result result =
        Tools.run(settings.applyTo(Cli.command("digest", "s3://data/command.nc")));
    String digest = Samples.digests(() -> ArrayFile.open(path)).get("/packed");
    assertThat(result.ok()).contains(digest + "\ts3://data/command.nc\t/packed\n");
    assertThat(result.err()).isEmpty();
  }

  @Test
  void copyReadsAnAddressAndUploadsItsOutput() throws IOException {
    Path path = Samples.write(folder, NetCdf4.FORMAT, 1);
    Path temporary = Files.createDirectory(folder.resolve("temporary"));
    Location copy = Location.parse("s3://data/copy.nc");
    try (var server = new WebServer()) {
      URI http = server.put("in.nc", Files.readAllBytes(path));
      ProcessBuilder command = settings.applyTo(Cli.command("copy", http, copy));
      command.command().add(1, "-Djava.io.tmpdir=" + temporary);
      Tools.run(command).ok();
      assertThat(Tools.run(command).err()).contains("s3://data/copy.nc exists", "--force");
    }
    assertThat(Samples.digests(() -> ArrayFile.open(copy)))
        .isEqualTo(Samples.digests(() -> ArrayFile.open(path)));
    assertThat(temporary).isEmptyDirectory();
  }
}
