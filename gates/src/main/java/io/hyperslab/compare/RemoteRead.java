package io.hyperslab.compare;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.bench.Report;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The twin of {@code bench/peers/remote.py}. Each timing opens its file anew, and its result must
 * equal that from disk.
 */
public final class RemoteRead {
  private static final int REPETITIONS = 5;
  private static final int LISTINGS = 15;

  private final Path folder;
  private final URI server;
  private final Report report = new Report();

  private RemoteRead(Path folder, URI server) {
    this.folder = folder;
    this.server = server;
  }

  /** Takes the folder of the files, and the address that serves it. */
  public static void main(String[] args) throws IOException {
    var run = new RemoteRead(Path.of(args[0]), URI.create(args[1] + "/"));
    run.list();
    Region series = Region.at(0, 200, 100).sized(1000, 1, 1);
    run.read("whole", "maps.nc", Region.at(0, 0, 0).sized(1024, 256, 256));
    run.read("series", "maps.nc", series);
    run.read("scattered", "tiles.nc", series);
    System.out.print(run.report.render(Report.Style.JSON));
  }

  private void list() throws IOException {
    List<String> expected = list(ArrayFile.open(folder.resolve("many.nc")));
    for (int i = 0; i < LISTINGS; i++) {
      long beginNanos = System.nanoTime();
      List<String> found = list(ArrayFile.open(server.resolve("many.nc")));
      record("list", beginNanos);
      require(found.equals(expected), "list");
    }
  }

  private static List<String> list(ArrayFile file) throws IOException {
    try (file) {
      var lines = new ArrayList<String>();
      for (Variable each : file.variables()) {
        lines.add(each + " " + each.type() + " " + file.shape(each) + file.attributes(each));
      }
      return lines;
    }
  }

  private void read(String name, String leaf, Region region) throws IOException {
    try (Arena arena = Arena.ofShared()) {
      MemorySegment expected = arena.allocate(region.elementCount() * Float.BYTES);
      MemorySegment found = arena.allocate(expected.byteSize());
      read(ArrayFile.open(folder.resolve(leaf)), region, expected);
      for (int i = 0; i < REPETITIONS; i++) {
        found.fill((byte) -1);
        long beginNanos = System.nanoTime();
        read(ArrayFile.open(server.resolve(leaf)), region, found);
        record(name, beginNanos);
        require(found.mismatch(expected) < 0, name);
      }
    }
  }

  private static void read(ArrayFile file, Region region, MemorySegment target) throws IOException {
    try (file) {
      Slab memory = Primitive.FLOAT32.over(target, 0, region.elementCount());
      file.read(file.variable("cube"), region, memory);
    }
  }

  private void record(String name, long beginNanos) throws IOException {
    report.add(name + ".time", (System.nanoTime() - beginNanos) / 1e6, "ms");
    try (InputStream in = server.resolve("count").toURL().openStream()) {
      String[] counts = new String(in.readAllBytes(), StandardCharsets.UTF_8).split(" ", 2);
      report.add(name + ".requests", Double.parseDouble(counts[0]), "requests");
      report.add(name + ".fetched", Double.parseDouble(counts[1]) / (1 << 20), "MiB");
    }
  }

  private static void require(boolean isEqual, String name) {
    if (!isEqual) {
      throw new IllegalStateException(name + " differs between the server and the disk");
    }
  }
}
