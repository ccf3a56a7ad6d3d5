package io.hyperslab.array;

import io.hyperslab.comm.Communicator;
import io.hyperslab.internal.arrays.request.Regions;
import io.hyperslab.internal.source.ChannelSource;
import io.hyperslab.internal.source.SegmentSource;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.source.ByteSource;
import io.hyperslab.source.Location;
import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.URI;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * An open netCDF or HDF5 file, for one rank or for all of a communicator's.
 *
 * <p>Each call says who makes it. All ranks make a <i>collective</i> one, in the same order and
 * with equal arguments but for their own data, and a failure reaches them all. An
 * <i>independent</i> one moves one rank's data, and a <i>local</i> one involves no other rank.
 * Threads may share a file; a collective call waits until the rank's other threads have left it.
 *
 * <p>What is written becomes part of the file at {@link #commit}. After a kill at any instant, the
 * file opens without repair and holds all that was committed.
 */
public final class ArrayFile extends ArrayWriter implements Closeable {
  static {
    new OpenInternals().install();
  }

  private ArrayFile(Session session) {
    super(session);
    if (session.disk().options().has(FileOptions.Choice.FOLLOW_LINKS)) {
      LinkedFiles.install(this);
    }
  }

  /** Creates a file for one rank. It must not exist. Not collective. */
  public static ArrayFile create(Path path, Format format, Schema schema) throws IOException {
    return create(path, format, schema, FileOptions.defaults());
  }

  /** Creates a file for one rank. Not collective. */
  public static ArrayFile create(Path path, Format format, Schema schema, FileOptions options)
      throws IOException {
    return create(Communicator.self(), path, format, schema, options);
  }

  /** Creates a file for all ranks. It must not exist. Collective. */
  public static ArrayFile create(Communicator ranks, Path path, Format format, Schema schema)
      throws IOException {
    return create(ranks, path, format, schema, FileOptions.defaults());
  }

  /** Creates a file for all ranks. The name appears only once the file is valid. Collective. */
  public static ArrayFile create(
      Communicator ranks, Path path, Format format, Schema schema, FileOptions options)
      throws IOException {
    return new ArrayFile(Opening.create(ranks, path, format, schema, options));
  }

  /** Opens a file of any format to read, for one rank. Not collective. */
  public static ArrayFile open(Path path) throws IOException {
    return open(path, FileOptions.defaults());
  }

  /** Opens a file of any format for one rank. Not collective. */
  public static ArrayFile open(Path path, FileOptions options) throws IOException {
    return open(Communicator.self(), path, options);
  }

  /** Opens a file of any format to read, for all ranks. Collective. */
  public static ArrayFile open(Communicator ranks, Path path) throws IOException {
    return open(ranks, path, FileOptions.defaults());
  }

  /**
   * Opens a file of any format for all ranks. Opening to write drops what was never committed.
   * Collective.
   */
  public static ArrayFile open(Communicator ranks, Path path, FileOptions options)
      throws IOException {
    return new ArrayFile(Opening.open(ranks, path, options));
  }

  /**
   * Opens an {@code http}, {@code https}, {@code s3}, {@code jar} or {@code file} URI to read. Not
   * collective.
   */
  public static ArrayFile open(URI address) throws IOException {
    return open(address, FileOptions.defaults());
  }

  /** Opens a URI for one rank. Not collective. */
  public static ArrayFile open(URI address, FileOptions options) throws IOException {
    return open(Location.of(address), options);
  }

  /** Opens a path or an address to read, for one rank. Not collective. */
  public static ArrayFile open(Location location) throws IOException {
    return open(location, FileOptions.defaults());
  }

  /** Opens a path or an address for one rank. Not collective. */
  public static ArrayFile open(Location location, FileOptions options) throws IOException {
    return open(Communicator.self(), location, options);
  }

  /** Opens a path or an address for all ranks, each of which fetches what it reads. Collective. */
  public static ArrayFile open(Communicator ranks, Location location, FileOptions options)
      throws IOException {
    return new ArrayFile(Opening.open(ranks, location, options));
  }

  /** Opens a file's bytes to read. They are not copied, and must not change. Not collective. */
  public static ArrayFile open(byte[] bytes) throws IOException {
    return open(bytes, FileOptions.defaults());
  }

  /** As {@link #open(byte[])}. Not collective. */
  public static ArrayFile open(byte[] bytes, FileOptions options) throws IOException {
    return open(MemorySegment.ofArray(bytes), options);
  }

  /**
   * Opens a file's bytes to read. They are not copied, and must outlive the file unchanged. Not
   * collective.
   */
  public static ArrayFile open(MemorySegment bytes) throws IOException {
    return open(bytes, FileOptions.defaults());
  }

  /** As {@link #open(MemorySegment)}. Not collective. */
  public static ArrayFile open(MemorySegment bytes, FileOptions options) throws IOException {
    return open(new SegmentSource(bytes), options);
  }

  /**
   * Opens all of a channel to read. Closing the file, or failing to open it, closes the channel.
   * Not collective.
   */
  public static ArrayFile open(SeekableByteChannel channel) throws IOException {
    return open(channel, FileOptions.defaults());
  }

  /** As {@link #open(SeekableByteChannel)}. Not collective. */
  public static ArrayFile open(SeekableByteChannel channel, FileOptions options)
      throws IOException {
    return open(new ChannelSource("channel", channel), options);
  }

  /**
   * Opens a source to read. Closing the file, or failing to open it, closes the source. Not
   * collective.
   */
  public static ArrayFile open(ByteSource source) throws IOException {
    return open(source, FileOptions.defaults());
  }

  /** As {@link #open(ByteSource)}. Not collective. */
  public static ArrayFile open(ByteSource source, FileOptions options) throws IOException {
    return new ArrayFile(Opening.open(source, options));
  }

  /** Opens one of the files to join. */
  @FunctionalInterface
  public interface Opener<T> {
    /** Returns a newly opened, read-only file for one rank. Any thread may call, and often. */
    ArrayFile open(T input) throws IOException;
  }

  /**
   * Opens files as one, joined along a dimension; see {@link #openJoined(List, String, Opener)}.
   * Not collective.
   */
  public static ArrayFile openJoined(List<Path> paths, String dimension) throws IOException {
    return JoinedFiles.open(List.copyOf(paths), dimension, (Path path) -> open(path));
  }

  /**
   * Opens files as one, to read, for one rank. Variables that have the dimension run on through the
   * files, in the order given; all else is the first file's. Each file is checked now, and opened
   * again only when a read needs it. A variable whose packing, missing values or units of time
   * differ between files holds physical values, as doubles, in the first file's units. Not
   * collective.
   *
   * @param inputs paths, addresses, or whatever else the opener takes
   * @throws io.hyperslab.HyperslabException naming the earliest file that does not fit
   */
  public static <T> ArrayFile openJoined(List<T> inputs, String dimension, Opener<? super T> opener)
      throws IOException {
    return JoinedFiles.open(List.copyOf(inputs), dimension, opener);
  }

  /**
   * Opens a file to write, which must hold the schema's variables, or creates it; for one rank. Not
   * collective.
   */
  public static ArrayFile openOrCreate(Path path, Format format, Schema schema) throws IOException {
    return openOrCreate(Communicator.self(), path, format, schema, FileOptions.defaults());
  }

  /** Opens a file to write, which must hold the schema's variables, or creates it. Collective. */
  public static ArrayFile openOrCreate(
      Communicator ranks, Path path, Format format, Schema schema, FileOptions options)
      throws IOException {
    return new ArrayFile(Opening.openOrCreate(ranks, path, format, schema, options));
  }

  /**
   * Adds groups, dimensions, variables and attributes. An attribute replaces its namesake.
   * Collective.
   */
  public void define(Schema addition) throws IOException {
    session.exclusive(() -> session.addDefinitions("define", _ -> addition, List.of()));
  }

  /** Adds or replaces one attribute. Collective. */
  public void define(Node owner, Attribute attribute) throws IOException {
    define(Schema.builder().attribute(owner, attribute).build());
  }

  /**
   * Gives a variable or group another name in its group. Handles to it must be looked up anew.
   * Collective.
   */
  public void rename(Node node, String name) throws IOException {
    Redefinitions.rename(session, node, name);
  }

  /** Gives a dimension another name in its group. Collective. */
  public void rename(Dimension dimension, String name) throws IOException {
    Redefinitions.rename(session, dimension, name);
  }

  /** Gives an attribute another name. Collective. */
  public void renameAttribute(Node owner, String oldName, String name) throws IOException {
    Redefinitions.renameAttribute(session, owner, oldName, name);
  }

  /**
   * Deletes a variable, or a group with all that is in it. Of an HDF5 object that has several
   * names, or is reached by a soft link, only this name goes. A dimension outlives its coordinate
   * variable. Collective.
   */
  public void delete(Node node) throws IOException {
    Redefinitions.delete(session, node);
  }

  /** Deletes an attribute. Collective. */
  public void deleteAttribute(Node owner, String name) throws IOException {
    Redefinitions.deleteAttribute(session, owner, name);
  }

  /**
   * Cuts an unlimited dimension, and every variable that has it, to at most {@code length}. What
   * grows again holds fill values. Until the next commit, a kill leaves every record. Collective.
   */
  public void truncate(Dimension dimension, long length) throws IOException {
    Redefinitions.truncate(session, dimension, length);
  }

  /**
   * Cuts a variable's unlimited axes to at most the lengths in {@code shape}, as {@link
   * #truncate(Dimension, long)} does. The variables that grow with it are cut with it. Collective.
   */
  public void truncate(Variable variable, Shape shape) throws IOException {
    Redefinitions.truncate(session, variable, shape);
  }

  /**
   * Grows a variable's unlimited axes to at least the lengths in {@code shape}, after which ranks
   * can write there independently. In netCDF, all variables on those dimensions grow with it.
   * Collective.
   */
  public void extend(Variable variable, Shape shape) throws IOException {
    session.edit(
        "extend",
        List.of(variable.path(), shape.toString()),
        (editor, stages) -> {
          Variable own = session.variable(variable.path());
          Regions.requireFits(own, shape.whole());
          editor.prepareGrowth(Map.of(own, extended(own, shape)));
          stages.then(() -> editor.grow(Map.of(own, extended(own, shape)), Map.of(), stages));
        });
  }

  private Shape extended(Variable variable, Shape least) throws IOException {
    long[] lengths = session.container().shape(variable).lengths();
    for (int axis = 0; axis < lengths.length; axis++) {
      if (variable.dimensions().get(axis).isUnlimited()) {
        lengths[axis] = Math.max(lengths[axis], least.length(axis));
      }
    }
    return Shape.of(lengths);
  }

  /**
   * Returns a plan by which other processes can write these variables, at their current shapes;
   * {@link #extend} them first. They must hold numbers or characters, and have filters only if
   * there is one rank. Once every task has succeeded, {@link #commit}. Collective.
   */
  public WritePlan plan(Variable... variables) throws IOException {
    return Planning.plan(session, variables);
  }

  /**
   * Starts the record after the last one. If the root group has no unlimited dimension, that is
   * after the longest variable whose first axis is unlimited. Local; the record's own commit is
   * collective.
   */
  public NextRecord append() throws IOException {
    return new NextRecord(this, nextRecord());
  }

  long nextRecord() throws IOException {
    for (Dimension dimension : dimensions(Group.ROOT)) {
      if (dimension.isUnlimited()) {
        return recordCount();
      }
    }
    long longest = 0;
    for (Variable variable : variables()) {
      if (variable.rank() > 0 && variable.dimensions().getFirst().isUnlimited()) {
        longest = Math.max(longest, shape(variable).length(0));
      }
    }
    return longest;
  }

  /**
   * Publishes all that every rank has defined and written, so that it survives a kill. After a
   * failed call, it publishes what did succeed. Collective.
   *
   * @throws IllegalStateException if a batch of writes is incomplete
   */
  public void commit() throws IOException {
    session.commit(false, null);
  }

  /**
   * Commits so that the file also survives power loss. Later commits then do the same. Collective.
   */
  public void sync() throws IOException {
    session.commit(true, null);
  }

  /**
   * Starts {@link #commit} in the background, behind all that was started before. It waits for no
   * other rank. If some of that work fails, and a rank has not seen so by now, nothing is
   * committed. Collective.
   */
  public ArrayFileRequest startCommit() {
    return session.starting().startCommit(false, session.hasUnwrittenBatch());
  }

  /** Starts {@link #sync} in the background, as {@link #startCommit} does a commit. Collective. */
  public ArrayFileRequest startSync() {
    return session.starting().startCommit(true, session.hasUnwrittenBatch());
  }

  /**
   * Moves a reader on to the latest commit of a file that another program is writing. If the name
   * has passed to a new file, as when a redefinition moves the data, the reader follows the name.
   * An address is opened again. Collective.
   */
  public void refresh() throws IOException {
    session.refresh();
  }

  /**
   * Closes without committing; a file that was never published is deleted. Values that were
   * overwritten in place stay so. On other ranks it pairs with {@code abort} or {@link #close}.
   * Collective.
   */
  public void abort() throws IOException {
    session.close(true);
  }

  /**
   * Commits and closes. It does not commit, and throws if that loses changes, when a call has
   * failed since the last commit, a batch is incomplete, or another rank aborted. It cannot see the
   * caller's own exception: for that, use {@link #abort} or {@link FileOptions#publishingOnCommit}.
   * Closing again does nothing. Collective.
   */
  @Override
  public void close() throws IOException {
    session.close(false);
  }

  @Override
  public String toString() {
    return format().id() + " file " + path();
  }
}
