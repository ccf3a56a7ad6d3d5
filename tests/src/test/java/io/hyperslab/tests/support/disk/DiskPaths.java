package io.hyperslab.tests.support.disk;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.WatchService;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.spi.FileSystemProvider;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** The paths of a {@link SimulatedDisk}: real ones, which lead to its provider. */
final class DiskPaths extends FileSystem {
  private static final FileSystem REAL = FileSystems.getDefault();

  /** It names no file, so that native calls cannot go round the simulation. */
  private static final URI NOWHERE = URI.create("simulated://disk");

  private final DiskProvider provider;

  private record Wrapper(DiskPaths paths, Path real) implements InvocationHandler {
    @Override
    public Object invoke(Object proxy, Method method, Object[] given) throws Throwable {
      Object[] arguments = given == null ? new Object[0] : given.clone();
      Arrays.setAll(
          arguments, i -> arguments[i] instanceof Path path ? DiskPaths.real(path) : arguments[i]);
      try {
        return switch (method.invoke(real, arguments)) {
          case Path path -> paths.wrap(path);
          case FileSystem _ -> paths;
          case URI _ -> NOWHERE;
          case null -> null;
          case Object other -> other;
        };
      } catch (InvocationTargetException e) {
        throw e.getCause();
      }
    }
  }

  DiskPaths(DiskProvider provider) {
    this.provider = provider;
  }

  Path wrap(Path real) {
    Class<?>[] types = {Path.class};
    return (Path)
        Proxy.newProxyInstance(getClass().getClassLoader(), types, new Wrapper(this, real));
  }

  static Path real(Path path) {
    return path instanceof Proxy ? ((Wrapper) Proxy.getInvocationHandler(path)).real() : path;
  }

  @Override
  public FileSystemProvider provider() {
    return provider;
  }

  @Override
  public Path getPath(String first, String... more) {
    return wrap(REAL.getPath(first, more));
  }

  @Override
  public String getSeparator() {
    return REAL.getSeparator();
  }

  @Override
  public Set<String> supportedFileAttributeViews() {
    return REAL.supportedFileAttributeViews();
  }

  @Override
  public Iterable<Path> getRootDirectories() {
    return List.of();
  }

  @Override
  public Iterable<FileStore> getFileStores() {
    return List.of();
  }

  @Override
  public PathMatcher getPathMatcher(String pattern) {
    throw new UnsupportedOperationException("patterns");
  }

  @Override
  public UserPrincipalLookupService getUserPrincipalLookupService() {
    throw new UnsupportedOperationException("users");
  }

  @Override
  public WatchService newWatchService() {
    throw new UnsupportedOperationException("watching");
  }

  @Override
  public boolean isOpen() {
    return true;
  }

  @Override
  public boolean isReadOnly() {
    return false;
  }

  @Override
  public void close() {}
}
