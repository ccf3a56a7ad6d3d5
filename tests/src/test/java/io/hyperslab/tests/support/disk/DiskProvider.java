package io.hyperslab.tests.support.disk;

import io.hyperslab.tests.support.disk.SimulatedDisk.Kind;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.spi.FileSystemProvider;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;

/** Passes a {@link SimulatedDisk}'s calls on to the real file system. */
final class DiskProvider extends FileSystemProvider {
  private final SimulatedDisk disk;
  private final DiskPaths paths = new DiskPaths(this);

  DiskProvider(SimulatedDisk disk) {
    this.disk = disk;
  }

  Path wrap(Path real) {
    return paths.wrap(real);
  }

  private Path announced(Kind kind, Path path) throws IOException {
    disk.announce(kind, DiskPaths.real(path), 0, 0);
    return DiskPaths.real(path);
  }

  @Override
  public AsynchronousFileChannel newAsynchronousFileChannel(
      Path path, Set<? extends OpenOption> options, ExecutorService threads, FileAttribute<?>... as)
      throws IOException {
    Path real = announced(Kind.OPEN, path);
    return new DiskChannel(disk, real, AsynchronousFileChannel.open(real, options, threads, as));
  }

  /** The channel only reads, so that no write can pass unrecorded. */
  @Override
  public FileChannel newFileChannel(
      Path path, Set<? extends OpenOption> options, FileAttribute<?>... as) throws IOException {
    return FileChannel.open(announced(Kind.OPEN, path));
  }

  @Override
  public SeekableByteChannel newByteChannel(
      Path path, Set<? extends OpenOption> options, FileAttribute<?>... as) throws IOException {
    if (options.contains(StandardOpenOption.CREATE_NEW)) {
      disk.created(Files.createFile(announced(Kind.CREATE, path), as));
    }
    return FileChannel.open(DiskPaths.real(path));
  }

  @Override
  public void createLink(Path link, Path existing) throws IOException {
    Path real = Files.createLink(announced(Kind.LINK, link), DiskPaths.real(existing));
    disk.named(real, disk.number(real));
  }

  @Override
  public void move(Path source, Path target, CopyOption... options) throws IOException {
    Path real = Files.move(DiskPaths.real(source), announced(Kind.MOVE, target), options);
    disk.named(real, disk.number(real));
    disk.named(source, SimulatedDisk.NO_FILE);
  }

  @Override
  public void delete(Path path) throws IOException {
    Files.delete(announced(Kind.DELETE, path));
    disk.named(path, SimulatedDisk.NO_FILE);
  }

  @Override
  public boolean isSameFile(Path one, Path other) throws IOException {
    return Files.isSameFile(DiskPaths.real(one), DiskPaths.real(other));
  }

  @Override
  public boolean isHidden(Path path) throws IOException {
    return Files.isHidden(DiskPaths.real(path));
  }

  @Override
  public FileStore getFileStore(Path path) throws IOException {
    return Files.getFileStore(DiskPaths.real(path));
  }

  @Override
  public void checkAccess(Path path, AccessMode... modes) throws IOException {
    Path real = DiskPaths.real(path);
    real.getFileSystem().provider().checkAccess(real, modes);
  }

  @Override
  public <V extends FileAttributeView> V getFileAttributeView(
      Path path, Class<V> type, LinkOption... options) {
    return Files.getFileAttributeView(DiskPaths.real(path), type, options);
  }

  @Override
  public <A extends BasicFileAttributes> A readAttributes(
      Path path, Class<A> type, LinkOption... options) throws IOException {
    return Files.readAttributes(DiskPaths.real(path), type, options);
  }

  @Override
  public Map<String, Object> readAttributes(Path path, String names, LinkOption... options)
      throws IOException {
    return Files.readAttributes(DiskPaths.real(path), names, options);
  }

  @Override
  public void setAttribute(Path path, String name, Object value, LinkOption... options)
      throws IOException {
    Files.setAttribute(DiskPaths.real(path), name, value, options);
  }

  @Override
  public String getScheme() {
    return "simulated";
  }

  @Override
  public DirectoryStream<Path> newDirectoryStream(
      Path folder, DirectoryStream.Filter<? super Path> filter) {
    throw new UnsupportedOperationException("listing");
  }

  @Override
  public void createDirectory(Path folder, FileAttribute<?>... as) {
    throw new UnsupportedOperationException("folders");
  }

  @Override
  public void copy(Path source, Path target, CopyOption... options) {
    throw new UnsupportedOperationException("copies");
  }

  @Override
  public FileSystem newFileSystem(URI uri, Map<String, ?> settings) {
    throw new UnsupportedOperationException("URIs");
  }

  @Override
  public FileSystem getFileSystem(URI uri) {
    throw new UnsupportedOperationException("URIs");
  }

  @Override
  public Path getPath(URI uri) {
    throw new UnsupportedOperationException("URIs");
  }
}
