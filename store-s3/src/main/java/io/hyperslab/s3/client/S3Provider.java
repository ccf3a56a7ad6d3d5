package io.hyperslab.s3.client;

import io.hyperslab.HyperslabException;
import io.hyperslab.source.ByteSource;
import io.hyperslab.source.Location;
import io.hyperslab.source.RemoteOptions;
import io.hyperslab.source.SourceProvider;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;

/** Serves {@code s3://BUCKET/KEY}. The SDK is loaded only once such an address is used. */
public final class S3Provider implements SourceProvider {
  /** Called by {@link java.util.ServiceLoader}. */
  public S3Provider() {}

  @Override
  public String scheme() {
    return "s3";
  }

  @Override
  public ByteSource open(URI address, RemoteOptions options) throws IOException {
    return find(address, options).open();
  }

  @Override
  public void upload(Path file, URI address, boolean replacing, RemoteOptions options)
      throws IOException {
    new Upload(find(address, options), file, replacing).run();
  }

  private static S3Object find(URI address, RemoteOptions options) throws HyperslabException {
    Location name = Location.of(address);
    if (address.getPath().length() < 2
        || address.getRawQuery() != null
        || address.getRawFragment() != null) {
      throw new HyperslabException(
          name + ": an S3 address is s3://BUCKET/KEY, with any ? or # of the key escaped");
    }
    return new S3Object(
        Clients.of(name, options), address.getAuthority(), address.getPath().substring(1), options);
  }
}
