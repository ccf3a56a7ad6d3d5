package io.hyperslab.aeron.host;

import io.hyperslab.HyperslabException;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.StandardSocketOptions;
import java.nio.channels.DatagramChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The network interface that a host binds, and what it can carry.
 *
 * @param mtuBytes the longest Aeron datagram that needs no IP fragments
 * @param socketBytes the size of socket buffer that the system grants
 */
public record Network(InetAddress address, int mtuBytes, int socketBytes) {
  /** The longest frame that Aeron allows, header included. */
  public static final int MOST_MTU_BYTES = 65504;

  private static final int IP_AND_UDP_HEADER_BYTES = 48;
  private static final int WANTED_SOCKET_BYTES = 4 << 20;

  /** The address of the interface that the settings name, or else loopback. */
  public static InetAddress chosenAddress() throws IOException {
    Optional<String> name = Setting.INTERFACE.text();
    if (name.isEmpty()) {
      return InetAddress.getLoopbackAddress();
    }
    List<String> known = new ArrayList<>();
    InetAddress found = null;
    for (NetworkInterface each : NetworkInterface.networkInterfaces().toList()) {
      for (InetAddress address : each.inetAddresses().toList()) {
        if (address instanceof Inet6Address && address.isLinkLocalAddress()) {
          continue;
        }
        String literal = InetAddress.getByAddress(address.getAddress()).getHostAddress();
        known.add(each.getName() + " (" + literal + ")");
        boolean named = name.get().equals(each.getName()) || name.get().equals(literal);
        if (named && !(found instanceof Inet4Address)) {
          found = InetAddress.getByAddress(address.getAddress());
        }
      }
    }
    if (found == null) {
      throw new HyperslabException(
          "%s is '%s', but this host has only %s"
              .formatted(Setting.INTERFACE.variable(), name.get(), String.join(", ", known)));
    }
    return found;
  }

  /** Asks the system about the interface that has this address. */
  public static Network at(InetAddress address) throws IOException {
    int socketBytes;
    try (DatagramChannel probe = DatagramChannel.open()) {
      probe.setOption(StandardSocketOptions.SO_RCVBUF, WANTED_SOCKET_BYTES);
      probe.setOption(StandardSocketOptions.SO_SNDBUF, WANTED_SOCKET_BYTES);
      socketBytes =
          Math.min(
              probe.getOption(StandardSocketOptions.SO_RCVBUF),
              probe.getOption(StandardSocketOptions.SO_SNDBUF));
    }
    int linkBytes = NetworkInterface.getByInetAddress(address).getMTU();
    linkBytes = Math.min(linkBytes > 0 ? linkBytes : 1500, Setting.MTU_BYTES.number(576, 1 << 16));
    int mtuBytes = Math.min(linkBytes - IP_AND_UDP_HEADER_BYTES, socketBytes / 8);
    return new Network(address, Math.min(mtuBytes, MOST_MTU_BYTES) & -32, socketBytes);
  }

  /** An address and port as Aeron's channels spell them. */
  public static String endpoint(InetAddress address, int port) {
    String literal = address.getHostAddress();
    return (address instanceof Inet6Address ? "[" + literal + "]" : literal) + ":" + port;
  }
}
