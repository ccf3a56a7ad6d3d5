package io.hyperslab.tests.cluster;

import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Three network namespaces on a bridge that lies in a fourth. None has a route to the machine's own
 * network, so no packet can leave them.
 */
final class Hosts implements AutoCloseable {
  static final int COUNT = 3;
  static final String INTERFACE = "link0";

  private final String prefix = "hyperslab-" + UUID.randomUUID().toString().substring(0, 8) + "-";
  private final List<String> namespaces = new ArrayList<>();

  /** Makes the hosts; close them even if this fails. */
  void connect() throws IOException {
    add(bridge());
    ip(bridge(), "link add name bridge0 up type bridge");
    for (int host = 0; host < COUNT; host++) {
      String name = prefix + host;
      add(name);
      ip(bridge(), "link add name port%d type veth peer name %s netns %s", host, INTERFACE, name);
      ip(bridge(), "link set dev port%d master bridge0 up", host);
      ip(name, "address add %s/24 dev %s", addressOf(host), INTERFACE);
      ip(name, "link set dev %s up", INTERFACE);
      ip(name, "link set dev lo up");
    }
  }

  static String addressOf(int host) {
    return "10.77.0." + (host + 1);
  }

  /** Makes a command run on a host. */
  ProcessBuilder on(int host, ProcessBuilder command) {
    command.command().addAll(0, List.of("ip", "netns", "exec", prefix + host));
    return command;
  }

  /** From now on, a host drops this share of the UDP packets that reach it, without a word. */
  void drop(int host, int percent) throws IOException {
    nft(
        host,
        """
        table inet faults {
          counter seen {}
          counter lost {}
          chain input {
            type filter hook input priority 0;
            meta l4proto udp counter name seen numgen random mod 100 < %d counter name lost drop;
          };
        }
        """
            .formatted(percent));
  }

  /** The packets that {@link #drop} has "seen" or "lost" on a host. */
  long packets(int host, String counter) throws IOException {
    Matcher count =
        Pattern.compile("packets (\\d+)").matcher(nft(host, "list counter inet faults " + counter));
    return Long.parseLong(count.results().findFirst().orElseThrow().group(1));
  }

  /** Pulls a host's cable: nothing passes either way, and no error comes back. */
  void cut(int host) throws IOException {
    ip(bridge(), "link set dev port%d nomaster", host);
  }

  private String bridge() {
    return prefix + "bridge";
  }

  private void add(String namespace) throws IOException {
    Tools.run("ip", "netns", "add", namespace).ok();
    namespaces.add(namespace);
  }

  private static void ip(String namespace, String command, Object... values) throws IOException {
    Tools.run("ip", "-n", namespace, List.of(command.formatted(values).split(" "))).ok();
  }

  private String nft(int host, String script) throws IOException {
    return Tools.run(on(host, Tools.command("nft", script))).ok();
  }

  @Override
  public void close() throws IOException {
    for (String namespace : namespaces) {
      Tools.run("ip", "netns", "delete", namespace).ok();
    }
  }
}
