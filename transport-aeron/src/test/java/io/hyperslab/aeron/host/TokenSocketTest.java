package io.hyperslab.aeron.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.aeron.Aeron;
import io.aeron.Subscription;
import io.aeron.protocol.DataHeaderFlyweight;
import io.aeron.protocol.HeaderFlyweight;
import io.aeron.protocol.SetupFlyweight;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Hand-made packets, sent on loopback to a driver that the test starts. */
class TokenSocketTest {
  private static final int TERM_BYTES = 1 << 16;
  private static final Token TOKEN = Token.random();

  @Test
  @SuppressWarnings("try")
  void onlyWellFormedPacketsWithTheTokenAreAdmitted(@TempDir Path folder) throws IOException {
    HostDirectory directory = new HostDirectory(folder);
    Network network = Network.at(Network.chosenAddress());
    assertThat(network.address().isLoopbackAddress()).isTrue();
    List<String> errors = new CopyOnWriteArrayList<>();
    try (HostDriver _ =
            HostDriver.networked(
                directory, new Budget(TERM_BYTES, 0), 1, 3, network, TOKEN, errors::add);
        Aeron aeron =
            Aeron.connect(
                new Aeron.Context()
                    .aeronDirectoryName(directory.aeron().toString())
                    .errorHandler(error -> errors.add(error.toString())));
        DatagramChannel socket = DatagramChannel.open()) {
      Subscription subscription =
          aeron.addSubscription(
              "aeron:udp?endpoint=" + Network.endpoint(network.address(), 0), TOKEN.streamOf(0));
      await(() -> subscription.resolvedEndpoint() != null);
      int port = Integer.parseInt(subscription.resolvedEndpoint().replaceAll(".*:", ""));
      socket.bind(new InetSocketAddress(network.address(), 0));
      socket.connect(new InetSocketAddress(network.address(), port));

      socket.write(setup(TOKEN.sessionOf(3), TERM_BYTES)); // No rank of this job.
      socket.write(setup(TOKEN.sessionOf(2), 1 << 30)); // Would take 3 GiB.
      socket.write(setup(TOKEN.sessionOf(1), TERM_BYTES));
      await(subscription::isConnected);
      assertThat(subscription.images())
          .singleElement()
          .matches(image -> image.sessionId() == TOKEN.sessionOf(1));

      socket.write(data(TOKEN.sessionOf(3), 0, 40, 1));
      socket.write(data(TOKEN.sessionOf(1), 0, 1 << 20, 2));
      socket.write(data(TOKEN.sessionOf(1), -32, 40, 3));
      socket.write(data(TOKEN.sessionOf(1), 0, 40, 4));
      List<Long> values = new ArrayList<>();
      await(() -> subscription.poll((buffer, at, _, _) -> values.add(buffer.getLong(at)), 9) > 0);
      assertThat(values).containsExactly(4L);
    }
    assertThat(errors).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "0, 40, 64, true",
    "65472, 64, 64, true",
    "0, 0, 32, true",
    "0, 0, 64, false",
    "0, 65, 64, false",
    "0, 8, 64, false",
    "0, -64, 64, false",
    "0, 2147483647, 64, false",
    "0, 40, 40, false",
    "16, 40, 64, false",
    "65504, 40, 64, false",
    "65536, 40, 64, false"
  })
  void framesMustFitThePacketAndTheTerm(int termOffset, int frameBytes, int length, boolean fits) {
    UnsafeBuffer packet = new UnsafeBuffer(data(0, termOffset, frameBytes, 0));
    assertThat(TokenSocket.framesFit(packet, length, TERM_BYTES)).isEqualTo(fits);
  }

  private static ByteBuffer setup(int session, int termBytes) {
    ByteBuffer packet = ByteBuffer.allocateDirect(SetupFlyweight.HEADER_LENGTH);
    new SetupFlyweight(packet)
        .streamId(TOKEN.streamOf(0))
        .sessionId(session)
        .termLength(termBytes)
        .mtuLength(1024)
        .headerType(HeaderFlyweight.HDR_TYPE_SETUP)
        .frameLength(SetupFlyweight.HEADER_LENGTH);
    return packet;
  }

  private static ByteBuffer data(int session, int termOffset, int frameBytes, long value) {
    ByteBuffer packet = ByteBuffer.allocateDirect(64);
    DataHeaderFlyweight header = new DataHeaderFlyweight(packet);
    header
        .streamId(TOKEN.streamOf(0))
        .sessionId(session)
        .termOffset(termOffset)
        .headerType(HeaderFlyweight.HDR_TYPE_DATA)
        .flags(DataHeaderFlyweight.BEGIN_AND_END_FLAGS)
        .frameLength(frameBytes);
    header.putLong(DataHeaderFlyweight.HEADER_LENGTH, value);
    return packet;
  }

  private static void await(BooleanSupplier condition) {
    Instant deadline = Instant.now().plusSeconds(60);
    while (!condition.getAsBoolean()) {
      assertThat(Instant.now()).isBefore(deadline);
      Threads.pause(1_000_000);
    }
  }
}
