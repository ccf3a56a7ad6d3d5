package io.hyperslab.internal.source;

import io.hyperslab.source.ByteSource;
import io.hyperslab.source.Location;
import io.hyperslab.source.RemoteOptions;
import io.hyperslab.source.SourceProvider;
import java.io.IOException;
import java.net.URI;

/** Opens {@code http://} addresses. */
public sealed class HttpProvider implements SourceProvider {
  /** Called by {@link java.util.ServiceLoader}. */
  public HttpProvider() {}

  @Override
  public String scheme() {
    return "http";
  }

  @Override
  public ByteSource open(URI address, RemoteOptions options) throws IOException {
    return RangedSource.open(
        Location.of(address).toString(), new HttpServerLink(address, options), options);
  }

  /** Opens {@code https://} addresses. */
  public static final class Secure extends HttpProvider {
    /** Called by {@link java.util.ServiceLoader}. */
    public Secure() {}

    @Override
    public String scheme() {
      return "https";
    }
  }
}
