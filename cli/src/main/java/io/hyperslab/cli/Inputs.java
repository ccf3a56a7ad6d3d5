package io.hyperslab.cli;

import io.hyperslab.HyperslabException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.comm.Communicator;
import io.hyperslab.source.Location;
import io.hyperslab.source.RemoteOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options of every command that reads files, and the one way to open a path or address. */
final class Inputs {
  @Spec(Spec.Target.MIXEE)
  @Nullable CommandSpec command;

  @Option(
      names = "--header",
      paramLabel = "'NAME: VALUE'",
      description = "Send this header to the host of each HTTP address.")
  List<String> headers = new ArrayList<>();

  @Option(names = "--anonymous", description = "Use S3 without credentials.")
  boolean isAnonymous;

  @Option(
      names = "--request-timeout",
      paramLabel = "SECONDS",
      description = "Give up a request that stalls for this long; 30 by default.")
  @Nullable Double timeoutSeconds;

  @Option(
      names = "--retries",
      paramLabel = "N",
      description = "Repeat a failed request this often; 3 by default.")
  @Nullable Integer retries;

  @Option(
      names = "--requests",
      paramLabel = "N",
      description = "Make at most this many requests for one input at once; 128 by default.")
  @Nullable Integer requests;

  @Option(
      names = "--follow-links",
      description =
          "Follow external links, virtual datasets and external storage, within the input's folder.")
  boolean followsLinks;

  @Option(
      names = "--link-folder",
      paramLabel = "FOLDER",
      description = "Follow links, and let them lead into this folder too.")
  List<String> linkFolders = new ArrayList<>();

  /** Opens an input for one rank. */
  ArrayFile open(String name) throws IOException {
    return open(Communicator.self(), name);
  }

  /** Opens an input for all ranks. */
  ArrayFile open(Communicator ranks, String name) throws IOException {
    return ArrayFile.open(ranks, location(name), options());
  }

  /** Returns the path or address that an argument names. */
  Location location(String name) {
    return Location.parse(name);
  }

  /** Returns an input as it may be printed: a path as typed, an address without its secrets. */
  static String label(String name) {
    return name.contains("://") && Location.parse(name).path().isEmpty()
        ? Location.parse(name).toString()
        : name;
  }

  /** Takes passwords, queries and quoted headers' values out of the parser's complaint. */
  static String withoutSecrets(String text) {
    return text.replaceAll("('(?:-[-\\w]+=)?\\w[-\\w]*: )[^']+", "$1...")
        .replaceAll("://\\S*@", "://")
        .replaceAll("(://[^?#]*)[?#][^\\s']*", "$1");
  }

  /** Returns the options to open an input with. */
  FileOptions options() {
    FileOptions options = FileOptions.defaults().withRemote(remote());
    if (!followsLinks && linkFolders.isEmpty()) {
      return options;
    }
    return options
        .followingLinks(linkFolders.stream().map(this::location).toArray(Location[]::new))
        .reportingMissingSources(source -> Main.fail(new HyperslabException("warning: " + source)));
  }

  /** Returns the options to reach an address with. */
  RemoteOptions remote() {
    RemoteOptions remote = RemoteOptions.defaults();
    try {
      for (String header : headers) {
        int colon = header.indexOf(':');
        if (colon < 0) {
          throw new IllegalArgumentException("--header takes 'NAME: VALUE'");
        }
        remote = remote.withHeader(header.substring(0, colon), header.substring(colon + 1).strip());
      }
      if (timeoutSeconds != null) {
        remote = remote.withTimeout(Duration.ofMillis((long) (timeoutSeconds * 1000)));
      }
      remote = retries == null ? remote : remote.withRetries(retries);
      remote = requests == null ? remote : remote.withConcurrency(requests);
      return isAnonymous ? remote.anonymous() : remote;
    } catch (IllegalArgumentException e) {
      throw command == null ? e : new ParameterException(command.commandLine(), e.getMessage(), e);
    }
  }
}
