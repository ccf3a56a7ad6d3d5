package io.hyperslab.internal.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hyperslab.HyperslabException;
import io.hyperslab.source.Location;
import io.hyperslab.source.RemoteOptions;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;

/**
 * Carries requests with the JDK's client. It follows redirects itself, so that the caller's headers
 * and password go only where the caller sent them.
 */
final class HttpServerLink implements RangedSource.Link {
  private static final int MOST_REDIRECTS = 10;

  /** Many connections carry more than HTTP/2's one. They are kept between files. */
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final URI address;
  private final String name;
  private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** Where the latest redirects ended, which spares later requests the way there. */
  private volatile URI shortcut;

  HttpServerLink(URI address, RemoteOptions options) {
    this.address = address;
    name = Location.of(address).toString();
    shortcut = address;
    String user = address.getUserInfo();
    if (user != null) {
      byte[] pair = (user.contains(":") ? user : user + ":").getBytes(UTF_8);
      headers.put("Authorization", "Basic " + Base64.getEncoder().encodeToString(pair));
    }
    headers.putAll(options.headers());
  }

  @Override
  public void send(RangeRequest request) throws IOException {
    URI next = shortcut;
    boolean mayHaveExpired = !next.equals(address);
    for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      var answer = new HttpAnswer(name, request, mayHaveExpired);
      String moved = answer.await(CLIENT.sendAsync(build(next, request), answer));
      if (moved == null) {
        shortcut = next;
        return;
      }
      next = moved.equals(HttpAnswer.EXPIRED) ? address : follow(next, moved);
      mayHaveExpired = false;
    }
    throw new HyperslabException(
        name + ": the server redirects more than " + MOST_REDIRECTS + " times");
  }

  private HttpRequest build(URI to, RangeRequest request) {
    var builder = HttpRequest.newBuilder(to).header("Accept-Encoding", "identity");
    request.range().ifPresent(range -> builder.header("Range", range));
    request.ifMatch().ifPresent(tag -> builder.header("If-Match", tag));
    if (to.getScheme().equalsIgnoreCase(address.getScheme())
        && to.getHost().equalsIgnoreCase(address.getHost())
        && port(to) == port(address)) {
      headers.forEach(builder::header);
    }
    return builder.build();
  }

  private URI follow(URI from, String location) throws HyperslabException {
    URI to;
    try {
      to = from.resolve(new URI(location.replace(" ", "%20")));
    } catch (URISyntaxException _) {
      throw new HyperslabException(name + ": the server redirects to a malformed address");
    }
    if (to.getHost() == null || !to.getScheme().matches("(?i)https?")) {
      throw new HyperslabException(name + ": the server redirects to an address that is not HTTP");
    }
    if (isSecure(from) && !isSecure(to)) {
      throw new HyperslabException(name + ": the server redirects from HTTPS to plain HTTP");
    }
    return to;
  }

  private static boolean isSecure(URI uri) {
    return uri.getScheme().equalsIgnoreCase("https");
  }

  private static int port(URI uri) {
    return uri.getPort() >= 0 ? uri.getPort() : isSecure(uri) ? 443 : 80;
  }
}
