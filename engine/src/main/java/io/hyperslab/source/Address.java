package io.hyperslab.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/**
 * A URI, cut where names are resolved.
 *
 * @param root the server, bucket or archive, as the URI spells it
 * @param path the rest, with its escapes and without its query; empty, or it starts with a slash
 */
record Address(URI uri, String root, String path) {
  static Address of(URI uri) {
    if (uri.getScheme() == null) {
      throw new IllegalArgumentException("an address must start with a scheme, such as https://");
    }
    String scheme = uri.getScheme().toLowerCase(Locale.ROOT);
    if (uri.isOpaque()) {
      String rest = uri.getRawSchemeSpecificPart();
      int entry = rest.indexOf("!/") + 1;
      if (!scheme.equals("jar") || !rest.startsWith("file:/") || entry == 0) {
        throw new IllegalArgumentException(
            "an address must have the form %s://HOST/NAME, or jar:file:/ARCHIVE!/NAME"
                .formatted(scheme.equals("jar") ? "https" : scheme));
      }
      return new Address(uri, "jar:" + rest.substring(0, entry), rest.substring(entry));
    }
    String authority = Objects.requireNonNullElse(uri.getRawAuthority(), "");
    // A password with a slash in it would pass for a host and a path, and be printed as those.
    if (scheme.equals("s3") && !authority.matches("[-.\\w]+")) {
      throw new IllegalArgumentException(
          "an S3 address must have the form s3://BUCKET/KEY, with no credentials in it");
    }
    if (scheme.matches("https?") && uri.getHost() == null) {
      throw new IllegalArgumentException(
          "an "
              + scheme
              + " address names no valid host and port; escape any / or @ in a password");
    }
    return new Address(uri, scheme + "://" + authority, uri.getRawPath());
  }

  @SuppressWarnings("UnusedException") // The cause repeats the text, with its secrets.
  static URI parse(String text) {
    int key = text.regionMatches(true, 0, "s3://", 0, 5) ? text.indexOf('/', 5) : -1;
    try {
      return new URI(
          key < 0
              ? text.replace(" ", "%20")
              : text.substring(0, key) + escape(text.substring(key)));
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(
          "an address is malformed: %s at index %s".formatted(e.getReason(), e.getIndex()));
    }
  }

  private static String escape(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20").replace("%2F", "/");
  }

  private static String unescape(String text) {
    return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
  }

  String fileName() {
    return unescape(path.substring(path.lastIndexOf('/') + 1));
  }

  Address folder() {
    return at(path.substring(0, path.lastIndexOf('/') + 1));
  }

  Address sibling(String name) {
    String base = name.startsWith("/") ? "" : folder().path;
    return at("/" + String.join("/", parts(base + escape(name))));
  }

  private Address at(String other) {
    return of(URI.create(root + (other.isEmpty() ? "/" : other)));
  }

  boolean isInside(Address folder) {
    List<String> mine = plainParts();
    List<String> theirs = folder.plainParts();
    return publicRoot().equals(folder.publicRoot())
        && mine.size() >= theirs.size()
        && mine.subList(0, theirs.size()).equals(theirs);
  }

  /** Some servers take a backslash or an escaped slash for a slash. */
  private List<String> plainParts() {
    return parts(unescape(path).replace('\\', '/'));
  }

  private static List<String> parts(String path) {
    var parts = new ArrayList<String>();
    for (String part : path.split("/", -1)) {
      if (part.equals("..")) {
        if (!parts.isEmpty()) {
          parts.removeLast();
        }
      } else if (!part.isEmpty() && !part.equals(".")) {
        parts.add(part);
      }
    }
    return parts;
  }

  private String publicRoot() {
    return uri.isOpaque() ? root : root.replaceFirst("//.*@", "//");
  }

  @Override
  public String toString() {
    return publicRoot() + (root.startsWith("s3:") ? unescape(path) : path);
  }
}
