package io.hyperslab.tests.span;

import static io.hyperslab.tests.span.Fixtures.FOLDER;
import static io.hyperslab.tests.span.Fixtures.FOLLOWING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.sun.management.UnixOperatingSystemMXBean;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.SimpleFileServer;
import io.hyperslab.HyperslabException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.comm.Ranks;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.schema.Alias;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.source.Location;
import io.hyperslab.tests.support.Cli;
import io.hyperslab.tests.support.Tools;
import io.hyperslab.tools.Copier;
import io.hyperslab.tools.Listing;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** External links, virtual datasets and external storage, in the files that virtual.py made. */
@Timeout(120)
class FollowLinksTest {
  private static final Path MASTER = FOLDER.resolve("v200.h5");
  private static final List<String> KINDS = List.of("link_", "virtual_", "raw_");

  @TempDir Path folder;

  private static void assertReadsAsH5py(ArrayFile opened) throws IOException {
    try (ArrayFile file = opened) {
      assertThat(Fixtures.compare(file, FOLDER.resolve("expected.h5"), "v200.h5")).isEqualTo(17);
    }
  }

  private static void assertRefused(ArrayFile file, String name, String reason) {
    assertThatThrownBy(() -> file.readDoubles(name), name)
        .isInstanceOf(HyperslabException.class)
        .hasMessageContaining(file.path().getFileName().toString())
        .hasMessageContaining(reason);
  }

  @ParameterizedTest
  @ValueSource(strings = {"v110.h5", "v200.h5"})
  void bothEncodingsReadAsH5pyReadsThem(String name) throws IOException {
    assertReadsAsH5py(ArrayFile.open(FOLDER.resolve(name), FOLLOWING));
  }

  @Test
  void linksAreListedAsWhatTheyLeadTo() throws IOException {
    try (ArrayFile file = ArrayFile.open(MASTER, FOLLOWING)) {
      assertThat(file.links())
          .extracting(Link::path, Link::kind)
          .contains(
              tuple("/detector", Link.Kind.GROUP),
              tuple("/detector/mask", Link.Kind.VARIABLE),
              tuple("/gain", Link.Kind.SOFT));
      assertThat(file.attribute(file.variable("entry/data_2"), "number").orElseThrow().toString())
          .contains("2");
      assertThat(file.storedBytes(file.variable("entry/data_2"))).isPositive();
    }
  }

  @Test
  void theExactSchemaDefinesWhatLinksLeadTo() throws IOException {
    try (ArrayFile file = ArrayFile.open(MASTER, FOLLOWING)) {
      Schema schema = file.exactSchema();
      assertThat(schema.aliases())
          .containsExactlyInAnyOrder(
              new Alias("/gain", Alias.Kind.SOFT, "", "/detector/gain"),
              new Alias("/detector/mask", Alias.Kind.HARD, "", "/entry/data_0"));
      try (ArrayFile copy = ArrayFile.create(folder.resolve("copy.h5"), Hdf5.FORMAT, schema)) {
        for (Variable variable : file.variables()) {
          assertThat(copy.shape(variable)).isEqualTo(file.shape(variable));
          assertThat(copy.attributes(variable)).isEqualTo(file.attributes(variable));
        }
      }
    }
    try (ArrayFile file = ArrayFile.open(FOLDER.resolve("sub/hostile.h5"), FOLLOWING)) {
      var leftOut = new ArrayList<String>();
      assertThat(file.exactSchema((path, _) -> leftOut.add(path)).aliases())
          .containsExactly(new Alias("/home", Alias.Kind.HARD, "", "/"));
      assertThat(leftOut).hasSize(7).contains("/loop", "/link_up", "/endless_cycle");
    }
  }

  @Test
  void aCopyHoldsTheValuesAndNeedsNoOtherFile() throws IOException {
    Path copy = folder.resolve("copy.h5");
    assertThatThrownBy(() -> Copier.sameFormat().copy(MASTER, copy))
        .hasMessageContaining("--follow-links");
    assertThat(copy).doesNotExist();
    Copier.sameFormat().withSourceOptions(FOLLOWING).copy(MASTER, copy);
    assertReadsAsH5py(ArrayFile.open(copy));
  }

  @Test
  void aLinkInAJoinedFileLeadsToThatFileAlone() throws IOException {
    var schema = Schema.builder();
    Variable time = schema.variable("time", Primitive.INT32, schema.dimension("time", 2));
    schema.externalLink("again", "part.h5", "/time");
    Path part = folder.resolve("part.h5");
    try (ArrayFile file = ArrayFile.create(part, Hdf5.FORMAT, schema.build())) {
      file.write(time, Region.at(0).sized(2), new int[] {3, 4});
    }
    try (ArrayFile file =
        ArrayFile.openJoined(
            List.of(part, part), "time", path -> ArrayFile.open(path, FOLLOWING))) {
      assertThat(file.readDoubles("time")).containsExactly(3, 4, 3, 4);
      assertThat(file.readDoubles("again")).containsExactly(3, 4);
    }
  }

  @Test
  void theyResolveInAZip() throws IOException {
    Path zip = folder.resolve("run.zip");
    try (FileSystem archive = FileSystems.newFileSystem(zip, Map.of("create", true))) {
      Fixtures.copyTo(archive.getPath("/run"));
    }
    assertReadsAsH5py(
        ArrayFile.open(URI.create("jar:" + zip.toUri() + "!/run/v200.h5"), FOLLOWING));
    try (FileSystem archive = FileSystems.newFileSystem(zip)) {
      assertReadsAsH5py(ArrayFile.open(archive.getPath("run/v200.h5"), FOLLOWING));
      try (ArrayFile file = ArrayFile.open(archive.getPath("run/sub/hostile.h5"), FOLLOWING)) {
        assertRefused(file, "link_up", "leads out of the folder");
      }
    }
  }

  @Test
  void theyResolveAtAnAddressAndOnlyWhenAskedTo() throws IOException {
    var asked = new CopyOnWriteArrayList<String>();
    var server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
    var files = SimpleFileServer.createFileHandler(FOLDER.toAbsolutePath());
    server.createContext(
        "/",
        exchange -> {
          asked.add(exchange.getRequestURI().getPath());
          files.handle(exchange);
        });
    server.start();
    try {
      URI base = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/");
      try (ArrayFile file = ArrayFile.open(base.resolve("v200.h5"))) {
        assertThat(file.variables()).isNotEmpty();
        for (String name : List.of("entry/data_0", "woven", "series", "raw")) {
          assertThatThrownBy(() -> file.readDoubles(name))
              .isInstanceOf(UnsupportedFeatureException.class)
              .hasMessageContaining("--follow-links");
        }
      }
      try (ArrayFile file = ArrayFile.open(base.resolve("sub/hostile.h5"), FOLLOWING)) {
        for (String kind : KINDS) {
          assertRefused(file, kind + "up", "leads out of the folder");
          assertRefused(file, kind + "absolute", "leads out of the folder");
        }
      }
      assertThat(asked).containsOnly("/v200.h5", "/sub/hostile.h5", "/sub/frames_0.h5");
      assertReadsAsH5py(ArrayFile.open(base.resolve("v200.h5"), FOLLOWING));
    } finally {
      server.stop(0);
    }
  }

  @Test
  void noNameLeavesTheFolderUnlessAnotherIsAllowed() throws IOException {
    Path hostile = Fixtures.copyTo(folder).resolve("sub/hostile.h5");
    Files.createSymbolicLink(folder.resolve("sub/in:ner.h5"), folder.resolve("frames_0.h5"));
    try (ArrayFile file = ArrayFile.open(hostile, FOLLOWING);
        ArrayFile wider = ArrayFile.open(hostile, FOLLOWING.followingLinks(Location.of(folder)))) {
      for (String kind : KINDS) {
        for (String way : List.of("up", "absolute", "inner")) {
          assertRefused(file, kind + way, "leads out of the folder");
        }
        double second = kind.equals("raw_") ? 'H' : 1;
        assertThat(wider.readDoubles(kind + "up")[1]).isEqualTo(second);
        assertThat(wider.readDoubles(kind + "inner")[1]).isEqualTo(second);
        assertRefused(wider, kind + "absolute", "leads out of the folder");
      }
    }
    try (ArrayFile file = ArrayFile.open(Files.readAllBytes(MASTER), FOLLOWING)) {
      assertThatThrownBy(() -> file.readDoubles("woven")).hasMessageContaining("has no folder");
    }
  }

  @Test
  void filesThatWereMovedOrLinkedToAreFoundAsHdf5FindsThem() throws IOException {
    Fixtures.copyTo(folder.resolve("run"));
    Path alias = Files.createDirectory(folder.resolve("work")).resolve("master.h5");
    assertReadsAsH5py(
        ArrayFile.open(Files.createSymbolicLink(alias, folder.resolve("run/v200.h5")), FOLLOWING));
    Files.copy(folder.resolve("run/frames_1.h5"), folder.resolve("run/sub/frames_0.h5"));
    try (ArrayFile file = ArrayFile.open(folder.resolve("run/sub/hostile.h5"), FOLLOWING)) {
      assertThat(file.readDoubles("virtual_absolute")).startsWith(115, 116);
    }
  }

  @Test
  void anAbsoluteNameIsNeverTakenForItsNamesakeWhileItExists() throws IOException {
    Path outer = Fixtures.copyTo(folder).resolve("frames_0.h5");
    Files.copy(folder.resolve("frames_1.h5"), folder.resolve("sub/frames_0.h5"));
    var schema = Schema.builder();
    schema.externalLink("data", outer.toString(), "/data");
    Path path = folder.resolve("sub/absolute.h5");
    ArrayFile.create(path, Hdf5.FORMAT, schema.build()).close();
    try (ArrayFile file = ArrayFile.open(path, FOLLOWING);
        ArrayFile wider = ArrayFile.open(path, FOLLOWING.followingLinks(Location.of(folder)))) {
      assertRefused(file, "data", "leads out of the folder");
      assertThat(wider.readDoubles("data")).startsWith(0, 1);
    }
  }

  @Test
  void manyLinkedFilesKeepFewDescriptors() throws IOException {
    var schema = Schema.builder();
    for (int i = 0; i < 150; i++) {
      Files.copy(FOLDER.resolve("frames_2.h5"), folder.resolve(i + ".h5"));
      schema.externalLink("data_" + i, i + ".h5", "/data");
    }
    ArrayFile.create(folder.resolve("master.h5"), Hdf5.FORMAT, schema.build()).close();
    var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    long before = system.getOpenFileDescriptorCount();
    try (ArrayFile file = ArrayFile.open(folder.resolve("master.h5"), FOLLOWING)) {
      assertThat(file.variables())
          .hasSize(150)
          .allSatisfy(each -> assertThat(file.readInts(each)).startsWith(230));
      assertThat(system.getOpenFileDescriptorCount() - before).isLessThan(50);
    }
    assertThat(system.getOpenFileDescriptorCount() - before).isLessThan(5);
  }

  @Test
  void aListingShowsWhatIsNotFollowed() throws IOException {
    var text = new StringBuilder();
    try (ArrayFile file = ArrayFile.open(MASTER)) {
      Listing.print(file, text);
    }
    assertThat(text).containsPattern("stack +ushort +\\(8, 3, 4\\) +0 B +data elsewhere");
  }

  @ParameterizedTest
  @CsvSource({
    "loop, more than 16 external links",
    "cycle, more than 16 virtual datasets",
    "endless_cycle, more than 16 virtual datasets",
    "fan_0, more than 262144 steps",
    "short, do not suit its shape",
    "resized, do not suit its shape",
    "retyped, cannot be converted",
    "no_hdf5, cannot be opened",
    "link_inner, does not exist",
    "raw_inner, does not exist"
  })
  void whatCannotBeReadIsNamed(String name, String reason) throws IOException {
    try (ArrayFile file = ArrayFile.open(FOLDER.resolve("sub/hostile.h5"), FOLLOWING)) {
      assertRefused(file, name, reason);
      assertThat(file.readDoubles("home/home/fan_9")).containsExactly(1);
    }
  }

  @Test
  void aListingEndsAtCyclesAndShowsBrokenLinks() throws IOException {
    try (ArrayFile file = ArrayFile.open(FOLDER.resolve("sub/hostile.h5"), FOLLOWING)) {
      assertThat(file.links()).noneMatch(link -> link.path().startsWith("/home/"));
      assertThat(file.links())
          .filteredOn(link -> link.kind() == Link.Kind.UNREADABLE)
          .extracting(Link::name)
          .containsExactlyInAnyOrder(
              "link_up", "link_absolute", "link_inner", "loop", "no_object", "no_hdf5");
    }
  }

  @Test
  void aMissingSourceIsReportedOnceAndFoundByARefresh() throws IOException {
    var heard = new ArrayList<String>();
    FileOptions options = FOLLOWING.reportingMissingSources(heard::add);
    try (ArrayFile file = ArrayFile.open(Fixtures.copyTo(folder).resolve("v200.h5"), options)) {
      file.readInts(file.variable("stack"), Region.at(0, 0, 0).sized(6, 3, 4));
      assertThat(heard).isEmpty();
      assertThat(file.readDoubles("stack")).isEqualTo(file.readDoubles("stack")).endsWith(7, 7);
      assertThat(heard).singleElement().asString().contains("'/stack'", "'frames_9.h5'");
      assertThat(file.shape(file.variable("series")).length(0)).isEqualTo(9);
      Files.copy(folder.resolve("frames_0.h5"), folder.resolve("frames_9.h5"));
      Files.copy(folder.resolve("frames_0.h5"), folder.resolve("frames_3.h5"));
      file.refresh();
      assertThat(file.readDoubles("stack")).endsWith(22, 23);
      assertThat(file.shape(file.variable("series")).length(0)).isEqualTo(12);
    }
  }

  @Test
  void ranksReadTheirOwnPartsTogether() throws Exception {
    Ranks.threads(2)
        .run(world -> {
          try (ArrayFile file = ArrayFile.open(world, MASTER, FOLLOWING)) {
            int[] values = new int[2];
            Region mine = Region.at(2 * world.rank(), 0, 0).sized(1, 1, 2);
            file.readAll(file.variable("stack"), mine, values);
            assertThat(values).containsExactly(115 * world.rank(), 115 * world.rank() + 1);
          }
        });
  }

  @Test
  void digestSaysWhatItSkippedAndFollowsWhenAsked() throws IOException {
    Tools.Result plain = Cli.run("digest", MASTER);
    assertThat(plain.status()).isEqualTo(1);
    assertThat(plain.out().lines()).singleElement().asString().endsWith("/own");
    assertThat(plain.err())
        .contains("skipped /entry/data_0", "'frames_0.h5:/data'", "'/woven' is a virtual dataset")
        .contains("'/raw' has external storage");
    Tools.Result followed =
        Cli.run(
            "digest",
            "--follow-links",
            MASTER,
            FOLDER.resolve("sub/more.h5"),
            "--link-folder",
            FOLDER);
    assertThat(followed.ok().lines()).hasSize(16);
    assertThat(followed.err().lines())
        .singleElement()
        .asString()
        .contains("warning", "frames_9.h5");
  }
}
