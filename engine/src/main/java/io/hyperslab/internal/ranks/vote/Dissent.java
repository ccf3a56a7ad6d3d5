package io.hyperslab.internal.ranks.vote;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hyperslab.HyperslabException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Operator;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds out why a {@link Vote} did not pass. Every call is collective. */
final class Dissent {
  private static final int SHOWN_CHARACTERS = 300;

  private Dissent() {}

  /** Returns this rank's own failure, or else a report of the lowest rank that has one. */
  static Exception failure(Communicator ranks, String call, @Nullable Exception own)
      throws IOException {
    int teller = lowest(ranks, own != null);
    String kind = own instanceof UnsupportedFeatureException ? "U" : "-";
    String told = tell(ranks, own == null ? "" : kind + Causes.describe(own), teller);
    if (own != null) {
      return own;
    }
    String message = call + " failed on rank " + teller + ": " + told.substring(1);
    return told.startsWith("U")
        ? new UnsupportedFeatureException(message)
        : new HyperslabException(message);
  }

  /** Names the first line in which some rank differs from rank 0. */
  static String describe(Communicator ranks, List<String> lines) throws IOException {
    List<String> mine = lines.stream().map(line -> line.replace("\n", "\\n")).toList();
    String shared = tell(ranks, String.join("\n", mine), 0);
    List<String> roots = shared.isEmpty() ? List.of() : List.of(shared.split("\n", -1));
    int at = 0;
    while (at < mine.size() && at < roots.size() && mine.get(at).equals(roots.get(at))) {
      at++;
    }
    String difference =
        "rank %s has %s where rank 0 has %s"
            .formatted(ranks.rank(), excerpt(mine, at), excerpt(roots, at));
    return tell(ranks, difference, lowest(ranks, !mine.equals(roots)));
  }

  private static int lowest(Communicator ranks, boolean included) throws IOException {
    long mine = included ? ranks.rank() : ranks.size();
    return (int) (ranks.allReduce(mine, Operator.MIN) % ranks.size());
  }

  private static String tell(Communicator ranks, String text, int teller) throws IOException {
    return new String(ranks.broadcast(text.getBytes(UTF_8), teller), UTF_8);
  }

  private static String excerpt(List<String> lines, int index) {
    if (index == lines.size()) {
      return "nothing";
    }
    String line = lines.get(index);
    return line.length() <= SHOWN_CHARACTERS ? line : line.substring(0, SHOWN_CHARACTERS) + "...";
  }
}
