package io.hyperslab.internal.storage;

import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Operator;
import io.hyperslab.hint.Aggregation;
import io.hyperslab.hint.Hints;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.internal.storage.StorageHints.Mode;
import io.hyperslab.pack.Datatype;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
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
public final class Storage implements Closeable {
  /** Leaves room for arithmetic on offsets, and is beyond any file system. */
  public static final long MAX_SIZE_BYTES = 1L << 62;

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

  private Storage(Communicator ranks, boolean writable, StorageHints settings, OpenedFile opened)
      throws IOException {
    boolean reserves = opened.tuning().nativeCalls() && opened.keepsReservations();
    long worst = ranks.allReduce(!opened.kind().isLocal() ? 0L : reserves ? 2L : 1L, Operator.MIN);
    this.ranks = ranks;
    this.writable = writable;
    this.settings = settings;
    this.mode = chooseMode(ranks, settings.mode(), writable, worst > 0);
    this.unreserved = mode == Mode.MAPPED && worst < 2;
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
      StorageLimits tuning,
      FileSystemKind kind)
      throws IOException {
    List<OpenedFile> opened = new ArrayList<>(1);
    try {
      StorageHints settings =
          Agreement.compute(
              ranks,
              "open",
              () -> {
                StorageHints parsed = StorageHints.of(hints, ranks.size());
                opened.add(OpenedFile.open(path, name, writable, ranks.onOneHost(), tuning, kind));
                return parsed;
              });
      if (ranks.size() > 1) {
        List<String> lines = new ArrayList<>(settings.lines());
        lines.add(writable ? "access for writing" : "access for reading");
        Agreement.requireSame(ranks, "open", lines);
      }
      return new Storage(ranks, writable, settings, opened.getFirst());
    } catch (IOException | RuntimeException e) {
      try (OpenedFile _ = opened.isEmpty() ? null : opened.getFirst()) {
        throw e;
      }
    }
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

  /** Writes, growing the file as needed. */
  public void write(List<Transfer> transfers) throws IOException {
    independent.write(plan(true, transfers));
    count(transfers);
  }

  /** Reads. Data past the end of the file is an {@code IOException}. */
  public void read(List<Transfer> transfers) throws IOException {
    independent.read(plan(false, transfers));
  }

  /** Tells whether collective transfers do more than each rank's own; the same on every rank. */
  public boolean cooperates(boolean writing) {
    return ranks.size() > 1 && (mode == Mode.AGGREGATED || (writing && unreserved));
  }

  /** As {@link #write}, but collective. */
  public void writeAll(List<Transfer> transfers) throws IOException {
    if (cooperates(true)) {
      List<Piece> pieces = Agreement.compute(ranks, "write", () -> plan(true, transfers));
      collective.write(pieces, mode == Mode.AGGREGATED);
      count(transfers);
    } else {
      Agreement.all(ranks, "write", () -> write(transfers));
    }
  }

  /** As {@link #read}, but collective. */
  public void readAll(List<Transfer> transfers) throws IOException {
    if (cooperates(false)) {
      collective.read(Agreement.compute(ranks, "read", () -> plan(false, transfers)));
    } else {
      Agreement.all(ranks, "read", () -> read(transfers));
    }
  }

  private List<Piece> plan(boolean writing, List<Transfer> transfers) {
    require(writing);
    for (int i = 0; !writing && i < transfers.size(); i++) {
      if (transfers.get(i).memory().isReadOnly() && transfers.get(i).memory().sizeBytes() > 0) {
        throw new IllegalArgumentException("cannot read into read-only memory");
      }
    }
    return Piece.of(transfers);
  }

  private void count(List<Transfer> written) {
    for (Transfer transfer : written) {
      bytesWritten.add(transfer.memory().sizeBytes());
    }
  }

  /** Writes what remains of a buffer by position, and moves the buffer to its limit. */
  public void writeBytes(long offsetBytes, ByteBuffer source) throws IOException {
    require(true);
    int lengthBytes = source.remaining();
    long endBytes = requireRange(offsetBytes, lengthBytes);
    if (lengthBytes > 0) {
      Agreement.Step write = () -> opened.file().write(offsetBytes, source);
      opened.space().extend(endBytes, () -> opened.coherently(offsetBytes, endBytes, write));
      bytesWritten.add(lengthBytes);
    }
  }

  /** Fills what remains of a buffer by position, and moves the buffer to its limit. */
  public void readBytes(long offsetBytes, ByteBuffer target) throws IOException {
    require(false);
    long endBytes = requireRange(offsetBytes, target.remaining());
    opened.freshly(offsetBytes, endBytes, () -> opened.file().read(offsetBytes, target));
  }

  /** Gives a range its blocks, so that the file is at least that long. Changes no byte. */
  public void reserve(long offsetBytes, long lengthBytes) throws IOException {
    require(true);
    requireRange(offsetBytes, lengthBytes);
    if (lengthBytes > 0) {
      opened.space().reserve(offsetBytes, lengthBytes);
    }
  }

  /** Makes the file at least this long. The new part is sparse and reads as zeros. */
  public void grow(long sizeBytes) throws IOException {
    require(true);
    opened.space().grow(requireRange(0, sizeBytes));
  }

  /** Returns the file's length now. */
  public long sizeBytes() throws IOException {
    require(false);
    opened.freshly(0, 1, () -> {});
    return opened.file().sizeBytes();
  }

  /** Cuts or extends the file to exactly this length. Collective, with the same length. */
  public void truncate(long sizeBytes) throws IOException {
    Agreement.all(
        ranks,
        "truncate",
        () -> {
          require(true);
          opened.space().expectCut(requireRange(0, sizeBytes));
        });
    Agreement.requireSame(ranks, "truncate", List.of("the size " + sizeBytes));
    Agreement.onRoot(
        ranks,
        "truncate",
        () -> {
          opened.freshly(0, 1, () -> opened.file().shrink(sizeBytes));
          opened.space().grow(sizeBytes);
        });
  }

  /** Puts this rank's writes on disk. */
  public void force() throws IOException {
    require(false);
    if (writable) {
      opened.space().requireIntact();
      opened.file().force();
    }
  }

  /** Puts the file's name on disk. */
  public void forceName() throws IOException {
    require(false);
    if (writable) {
      forceName(opened.file().path());
    }
  }

  /** Makes a file's name survive power loss, where folders can be opened (not on Windows). */
  public static void forceName(Path path) throws IOException {
    Path folder = path.toAbsolutePath().getParent();
    if (folder != null
        && Files.getFileAttributeView(folder, PosixFileAttributeView.class) != null) {
      try (var channel = AsynchronousFileChannel.open(folder, StandardOpenOption.READ)) {
        channel.force(true);
      }
    }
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

  /**
   * As {@link #grow}, but on to the end of a large page, which the page cache gives only to a range
   * that the file wholly spans. The caller trims the file in the end.
   */
  public void growAhead(long sizeBytes) throws IOException {
    long folioBytes = opened.tuning().folioBytes();
    grow(sizeBytes < folioBytes ? sizeBytes : Sweep.boundaryAfter(sizeBytes - 1, folioBytes));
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
