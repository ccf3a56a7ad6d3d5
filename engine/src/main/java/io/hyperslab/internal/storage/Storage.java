package io.hyperslab.internal.storage;

import static java.util.Objects.requireNonNull;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.comm.Communicator;
import io.hyperslab.hint.Aggregation;
import io.hyperslab.hint.Hints;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.internal.ranks.vote.Vote;
import io.hyperslab.internal.storage.StorageHints.Mode;
import io.hyperslab.pack.Datatype;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/**
 * A file that ranks have opened together, as a store of bytes.
 *
 * <p>Any threads may make the independent calls at once, and an interrupt disturbs none of them.
 * Collective calls come from one thread of each rank at a time, in the same order, and fail on
 * every rank or on none. Memory is the caller's again when a call returns. Where the transfers of
 * one call overlap in the file, the later one wins.
 */
public final class Storage implements ByteStore, Closeable {
  /** Leaves room for arithmetic on offsets, and is beyond any file system. */
  public static final long MAX_SIZE_BYTES = 1L << 62;

  private static final int REMOTE = 1;
  private static final int UNRESERVED = 2;

  private final Communicator ranks;
  private final boolean writable;
  private final StorageHints settings;
  private final Mode mode;
  private final OpenedFile opened;
  private final IndependentIo independent;
  private final CollectiveIo collective;

  /** Whether some rank cannot reserve blocks for a mapping, so that short runs are aggregated. */
  private final boolean unreserved;

  private final LongAdder bytesWritten = new LongAdder();
  private volatile boolean closed;

  private Storage(
      Communicator ranks, boolean writable, StorageHints settings, OpenedFile opened, Vote traits) {
    this.ranks = ranks;
    this.writable = writable;
    this.settings = settings;
    this.mode = chooseMode(ranks, settings.mode(), writable, !traits.has(REMOTE));
    this.unreserved = mode == Mode.MAPPED && traits.has(UNRESERVED);
    this.opened = opened;
    MappedCopy mapped =
        mode == Mode.MAPPED ? new MappedCopy(opened, ranks.rank(), ranks.size()) : null;
    this.independent = new IndependentIo(opened, mapped, ranks.size());
    this.collective = new CollectiveIo(ranks, opened, settings, independent);
  }

  /** Opens a file that exists. Collective. The communicator stays the caller's to close. */
  public static Storage open(Communicator ranks, Path path, boolean writable, Hints hints)
      throws IOException {
    return open(ranks, path, path, writable, hints);
  }

  /** Opens a file that messages call by another name, as a draft goes by its final one. */
  public static Storage open(
      Communicator ranks, Path path, Path name, boolean writable, Hints hints) throws IOException {
    return open(
        ranks, path, name, writable, hints, StorageLimits.defaults(), FileSystemKind.of(path));
  }

  static Storage open(
      Communicator ranks,
      Path path,
      Path name,
      boolean writable,
      Hints hints,
      StorageLimits limits,
      FileSystemKind kind)
      throws IOException {
    Vote vote = new Vote(ranks).begin("open");
    StorageHints settings = null;
    OpenedFile opened = null;
    try {
      settings = StorageHints.of(hints, ranks.size());
      vote.compare(Vote.hash(settings.hash(), writable ? 1 : 0));
      opened = OpenedFile.open(path, name, writable, ranks.onOneHost(), limits, kind);

      vote.raise((kind.isLocal() ? 0 : REMOTE) | (opened.reservesOnFault() ? 0 : UNRESERVED));
    } catch (IOException | RuntimeException e) {
      vote.fail(e);
    }

    try {
      if (vote.cast().isUnanimous()) {
        return new Storage(ranks, writable, requireNonNull(settings), requireNonNull(opened), vote);
      }
      List<String> lines = new ArrayList<>(requireNonNull(settings).lines());
      lines.add(writable ? "access for writing" : "access for reading");
      throw vote.dissent(lines);
    } catch (IOException | RuntimeException e) {
      try (OpenedFile _ = opened) {
        throw e;
      }
    }
  }

  /** Words the refusal of a file system that cannot write by position. */
  public static IOException unwritable(Path name, UnsupportedOperationException cause) {
    return new UnsupportedFeatureException(
        name
            + ": its file system ("
            + name.getFileSystem().provider().getScheme()
            + ") can only be read; write the file elsewhere and copy it there",
        cause);
  }

  private static Mode chooseMode(Communicator ranks, Mode wanted, boolean writable, boolean local) {
    if (wanted == Mode.MAPPED && writable && !ranks.onOneHost()) {
      throw new IllegalArgumentException(
          "ranks on several hosts cannot write through mappings: they would overwrite each other's"
              + " pages; use the storage auto or aggregated");
    }
    if (wanted != Mode.AUTO) {
      return wanted;
    }
    return local && ranks.onOneHost() ? Mode.MAPPED : Mode.AGGREGATED;
  }

  @Override
  public void write(List<Transfer> transfers) throws IOException {
    independent.transfer(true, sorted(true, transfers));
    count(transfers);
  }

  @Override
  public void read(List<Transfer> transfers) throws IOException {
    independent.transfer(false, sorted(false, transfers));
  }

  /** Tells whether collective transfers do more than each rank's own; the same on every rank. */
  public boolean cooperates(boolean writing) {
    return ranks.size() > 1 && (mode == Mode.AGGREGATED || (writing && unreserved));
  }

  /** As {@link #write}, but collective. */
  public void writeAll(List<Transfer> transfers) throws IOException {
    if (cooperates(true)) {
      collective.write(sorted(true, transfers), mode == Mode.AGGREGATED);
      count(transfers);
    } else {
      Agreement.all(ranks, "write", () -> write(transfers));
    }
  }

  /** As {@link #read}, but collective. */
  public void readAll(List<Transfer> transfers) throws IOException {
    if (cooperates(false)) {
      collective.read(sorted(false, transfers));
    } else {
      Agreement.all(ranks, "read", () -> read(transfers));
    }
  }

  private List<Transfer> sorted(boolean writing, List<Transfer> transfers) {
    require(writing);
    for (int i = 0; i < transfers.size(); i++) {
      transfers.get(i).sequence = i;
    }
    return Sweep.sorted(transfers);
  }

  private void count(List<Transfer> written) {
    for (Transfer transfer : written) {
      bytesWritten.add(transfer.sizeBytes);
    }
  }

  @Override
  public void writeBytes(long offsetBytes, ByteBuffer source) throws IOException {
    require(true);
    opened.space().requireIntact();
    writeMoreBytes(offsetBytes, source);
  }

  @Override
  public void writeMoreBytes(long offsetBytes, ByteBuffer source) throws IOException {
    require(true);
    int lengthBytes = source.remaining();
    long endBytes = requireRange(offsetBytes, lengthBytes);
    if (lengthBytes == 0) {
      return;
    }
    if (opened.locks(true)) {
      opened.locked(offsetBytes, endBytes, () -> opened.file().write(offsetBytes, source));
    } else {
      opened.file().write(offsetBytes, source);
    }
    opened.space().expectLength(endBytes);
    bytesWritten.add(lengthBytes);
  }

  @Override
  public void readBytes(long offsetBytes, ByteBuffer target) throws IOException {
    require(false);
    long endBytes = requireRange(offsetBytes, target.remaining());
    if (opened.locks(false)) {
      opened.locked(offsetBytes, endBytes, () -> opened.file().read(offsetBytes, target));
    } else {
      opened.file().read(offsetBytes, target);
    }
  }

  /** Gives a range its blocks, while nobody else writes. The file is then at least that long. */
  public void reserve(long offsetBytes, long lengthBytes) throws IOException {
    require(true);
    long endBytes = requireRange(offsetBytes, lengthBytes);
    if (lengthBytes > 0) {
      opened.space().reserve(offsetBytes, endBytes);
    }
  }

  @Override
  public void grow(long sizeBytes) throws IOException {
    require(true);
    opened.space().grow(requireRange(0, sizeBytes));
  }

  /**
   * Notes the length that a format will give the file. Until then what is missing reads as zeros,
   * and writes may reserve past it: the format must {@link #truncate} the file in the end.
   */
  public void promise(long sizeBytes) {
    opened.space().promise(sizeBytes);
  }

  /** Fails if the file is shorter than this rank has known it to be. */
  public void requireIntact() throws IOException {
    opened.space().requireIntact();
  }

  /**
   * Takes note of how long peers have made the file, so that this rank sees a cut of their data
   * too. Other hosts' caches may still show a length from before a cut that was meant, so they do
   * not.
   */
  public void noteLength() throws IOException {
    if (ranks.size() > 1 && (!opened.sharedByHosts() || opened.kind().isLocal())) {
      opened.space().expectLength(opened.file().sizeBytes());
    }
  }

  /** Notes that the file has been given another name. */
  public void movedTo(Path path) {
    opened.file().movedTo(path);
  }

  @Override
  public long sizeBytes() throws IOException {
    require(false);
    if (opened.locks(false)) {
      opened.locked(0, 1, () -> {});
    }
    return opened.file().sizeBytes();
  }

  /**
   * Cuts or extends the file to exactly this length. Collective, with the same length, once the
   * ranks have met after their last transfer.
   */
  public void truncate(long sizeBytes) throws IOException {
    require(true);
    opened.space().expectCut(requireRange(0, sizeBytes));
    opened.writer().keep(null);
    opened.reader().keep(null);
    Agreement.onRoot(
        ranks,
        "truncate",
        () -> {
          opened.coherently(false, 0, 1, () -> opened.file().shrink(sizeBytes));
          opened.space().grow(sizeBytes);
        });
  }

  @Override
  public void force() throws IOException {
    require(false);
    if (writable) {
      opened.space().requireIntact();
      opened.file().force();
    }
  }

  /** Makes the file's name survive power loss, where folders can be opened (not on Windows). */
  public void forceName() throws IOException {
    require(false);
    Path folder = opened.file().path().toAbsolutePath().getParent();
    if (!writable
        || folder == null
        || Files.getFileAttributeView(folder, PosixFileAttributeView.class) == null) {
      return;
    }
    try (var channel = AsynchronousFileChannel.open(folder, StandardOpenOption.READ)) {
      channel.force(true);
    } catch (AccessDeniedException _) {
      // A drop box cannot be opened. Journalling file systems store a name with its file's inode.
      opened.file().force();
    }
  }

  /** Tells whether {@code flock} is the same as a record lock here, as on NFS. */
  public boolean mergesLocks() {
    return opened.kind() == FileSystemKind.CACHING;
  }

  /** Makes this rank's writes visible to ranks that do not share its page cache. */
  public void flushForPeers() throws IOException {
    require(false);
    if (opened.sharedByHosts() && !opened.kind().isLocal()) {
      force();
    }
  }

  /** Chooses the aggregators of all later calls from each rank's typical layout. Collective. */
  public void regroup(long offsetBytes, Datatype layout) throws IOException {
    collective.pin(Footprint.of(offsetBytes, layout));
  }

  /** Returns the latest choice of aggregators. */
  public Aggregation aggregation() {
    return collective.aggregation();
  }

  /** Returns the hints in effect. */
  public Hints hints() {
    return settings.inEffect(mode, aggregation().groups().size());
  }

  /** Returns how many bytes this rank has handed in for writing. */
  public long bytesWritten() {
    return bytesWritten.sum();
  }

  /** Returns the size of the buffers held now. */
  public long offHeapBytes() {
    return opened.offHeap().heldBytes();
  }

  /** Returns the most that {@link #offHeapBytes} has been. */
  public long peakOffHeapBytes() {
    return opened.offHeap().peakBytes();
  }

  /** Releases this rank's descriptors and buffers. Closing again does nothing. */
  @Override
  public void close() throws IOException {
    closed = true;
    try (opened;
        independent) {
      collective.close();
    }
  }

  private void require(boolean writing) {
    if (closed || (writing && !writable)) {
      throw new IllegalStateException(
          opened.file().name() + (closed ? " is closed" : " is open for reading only"));
    }
  }

  /** Returns the end of a range that a file could hold. */
  static long requireRange(long offsetBytes, long lengthBytes) {
    if (offsetBytes < 0 || lengthBytes < 0 || lengthBytes > MAX_SIZE_BYTES - offsetBytes) {
      throw new IllegalArgumentException(
          "%d bytes at byte %d lie outside any file, which runs from 0 to at most 2^62"
              .formatted(lengthBytes, offsetBytes));
    }
    return offsetBytes + lengthBytes;
  }
}
