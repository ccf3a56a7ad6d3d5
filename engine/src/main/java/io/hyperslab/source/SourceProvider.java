package io.hyperslab.source;

import io.hyperslab.UnsupportedFeatureException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ServiceLoader;

/** Serves the addresses of one URI scheme. Providers are found with {@link ServiceLoader}. */
public interface SourceProvider {
  /** Returns the scheme, in lower case. */
  String scheme();

  /**
   * Opens an object to read.
   *
   * @throws java.nio.file.NoSuchFileException if there is none
   */
  ByteSource open(URI address, RemoteOptions options) throws IOException;

  /**
   * Stores a file as an object, which appears whole or not at all.
   *
   * @throws java.nio.file.FileAlreadyExistsException if there is one, unless {@code replacing}
   */
  default void upload(Path file, URI address, boolean replacing, RemoteOptions options)
      throws IOException {
    throw new UnsupportedFeatureException(
        "%s: %s addresses can only be read".formatted(Location.of(address), scheme()));
  }

  /** Returns the installed provider of an address's scheme. */
  static SourceProvider of(URI address) throws UnsupportedFeatureException {
    for (SourceProvider provider :
        ServiceLoader.load(SourceProvider.class, SourceProvider.class.getClassLoader())) {
      if (provider.scheme().equalsIgnoreCase(address.getScheme())) {
        return provider;
      }
    }
    throw new UnsupportedFeatureException(
        Location.of(address)
            + ("s3".equalsIgnoreCase(address.getScheme())
                ? ": S3 needs the module io.hyperslab:hyperslab-store-s3"
                : ": no SourceProvider is installed for the scheme " + address.getScheme())
            + "; if it is in a merged jar, merge the files in META-INF/services too");
  }
}
