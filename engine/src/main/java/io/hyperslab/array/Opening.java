package io.hyperslab.array;

import io.hyperslab.array.FileOptions.Choice;
import io.hyperslab.comm.Communicator;
import io.hyperslab.internal.arrays.format.Container;
import io.hyperslab.internal.arrays.format.Driver;
import io.hyperslab.internal.ranks.trace.Span;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.internal.ranks.vote.Vote;
import io.hyperslab.internal.source.SourceName;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Schema;
import io.hyperslab.source.ByteSource;
import io.hyperslab.source.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Creates and opens files, collectively, and leaves nothing behind when that fails. */
final class Opening {
  private Opening() {}

  static Session create(
      Communicator world, Path path, Format format, Schema schema, FileOptions options)
      throws IOException {
    if (world.size() > 1) {
      var lines = new ArrayList<>(describe(path, options));
      lines.add("format " + format.id());
      Vote vote = new Vote(world).begin("create");
      if (!vote.compare(Vote.hash(Vote.hash(lines), Definitions.hash(schema))).agrees()) {
        lines.addAll(Definitions.describe(schema));
        throw vote.dissent(lines);
      }
    }
    Definitions.requireAddable(schema, null);
    Driver driver = Drivers.writing(format);
    Communicator ranks = world.duplicate();
    DiskFile disk = null;
    try (Span _ = Span.begin(ranks, "ArrayFile.create", path, 0)) {
      disk = DiskFile.draft(ranks, path, options);
      var stages = new StageRunner(disk, "create");
      // Equal schemas in an empty file: planning fails on every rank or none.
      Container container = driver.create(disk, format, schema, stages);
      stages.run();
      var session = new Session(disk, driver, container);
      if (!options.has(Choice.PUBLISH_ON_COMMIT)) {
        disk.publish(false);
      }
      return session;
    } catch (IOException | RuntimeException e) {
      Cleanup.after(e, disk);
      Cleanup.after(e, ranks::close);
      throw e;
    }
  }

  /** Reads what an existing file holds. Collective. */
  static Container contents(Driver driver, DiskFile disk) throws IOException {
    var stages = new StageRunner(disk, "open");
    Supplier<Container> found = driver.open(disk, stages);
    stages.run();
    return found.get();
  }

  static Session open(Communicator world, Path path, FileOptions options) throws IOException {
    if (world.size() > 1) {
      Agreement.requireSame(world, "open", describe(path, options));
    }
    return open(world, path, ranks -> DiskFile.existing(ranks, path, options));
  }

  static Session open(Communicator world, Location place, FileOptions options) throws IOException {
    Path path = place.path().orElse(null);
    if (path != null) {
      return open(world, path, options);
    }
    if (world.size() > 1) {
      Agreement.requireSame(world, "open", List.of("the name " + place, options.toString()));
    }
    return open(
        world, SourceName.of(place.toString()), ranks -> DiskFile.existing(ranks, place, options));
  }

  static Session open(ByteSource source, FileOptions options) throws IOException {
    OpenSource opened = OpenSource.of(source, null, options);
    return open(Communicator.self(), opened.name(), ranks -> new DiskFile(ranks, opened, options));
  }

  /** Opens a file's bytes for its own communicator. */
  private interface Attachment {
    DiskFile open(Communicator ranks) throws IOException;
  }

  private static Session open(Communicator world, Path name, Attachment attachment)
      throws IOException {
    Communicator ranks = world.duplicate();
    DiskFile disk = null;
    try (Span _ = Span.begin(ranks, "ArrayFile.open", name, 0)) {
      disk = attachment.open(ranks);
      Driver driver = Drivers.recognising(disk);
      return new Session(disk, driver, contents(driver, disk));
    } catch (IOException | RuntimeException e) {
      Cleanup.after(e, disk);
      Cleanup.after(e, ranks::close);
      throw e;
    }
  }

  static Session openOrCreate(
      Communicator world, Path path, Format format, Schema schema, FileOptions options)
      throws IOException {
    int exists = world.rank() == 0 && Files.exists(path) ? 1 : 0;
    if (!new Vote(world).begin("openOrCreate").raise(exists).cast().has(1)) {
      return create(world, path, format, schema, options);
    }
    Session session = open(world, path, options.writable());
    try {
      Agreement.all(
          session.ranks(),
          "openOrCreate",
          () -> Definitions.requireHeld(schema, session.container(), path));
      return session;
    } catch (IOException | RuntimeException e) {
      Cleanup.after(e, () -> session.close(true));
      throw e;
    }
  }

  /** Hosts may mount a folder at different places, so only the file's own name must agree. */
  private static List<String> describe(Path path, FileOptions options) {
    return List.of("the name " + path.getFileName(), options.toString());
  }
}
