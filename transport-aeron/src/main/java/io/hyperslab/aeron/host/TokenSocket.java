package io.hyperslab.aeron.host;

import static io.aeron.logbuffer.FrameDescriptor.FRAME_ALIGNMENT;
import static io.aeron.protocol.DataHeaderFlyweight.HEADER_LENGTH;

import io.aeron.driver.DataPacketDispatcher;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.media.ReceiveChannelEndpoint;
import io.aeron.driver.media.UdpChannel;
import io.aeron.logbuffer.FrameDescriptor;
import io.aeron.logbuffer.LogBufferDescriptor;
import io.aeron.protocol.DataHeaderFlyweight;
import io.aeron.protocol.HeaderFlyweight;
import io.aeron.protocol.SetupFlyweight;
import java.net.InetSocketAddress;
import java.nio.ByteOrder;
import org.agrona.BitUtil;
import org.agrona.collections.Hashing;
import org.agrona.collections.Long2LongHashMap;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.status.AtomicCounter;

/**
 * The driver's receiving socket. It drops a packet that lacks the job's token, or whose lengths and
 * offsets do not fit, before Aeron makes a log for it or copies it into one.
 */
final class TokenSocket extends ReceiveChannelEndpoint {
  private final Token token;
  private final int size;
  private final int mostTermBytes;
  private final Long2LongHashMap termBytesByStream = new Long2LongHashMap(0);

  TokenSocket(
      UdpChannel channel,
      DataPacketDispatcher dispatcher,
      AtomicCounter status,
      MediaDriver.Context context,
      Token token,
      int size) {
    super(channel, dispatcher, status, context);
    this.token = token;
    this.size = size;
    this.mostTermBytes = context.publicationTermBufferLength();
  }

  @Override
  public void onSetupMessage(
      SetupFlyweight setup, UnsafeBuffer packet, int length, InetSocketAddress from, int index) {
    int termBytes = setup.termLength();
    if (length >= SetupFlyweight.HEADER_LENGTH
        && token.admits(setup.streamId(), setup.sessionId(), size)
        && BitUtil.isPowerOfTwo(termBytes)
        && termBytes >= LogBufferDescriptor.TERM_MIN_LENGTH
        && termBytes <= mostTermBytes
        && isFrameOffset(setup.termOffset(), termBytes)) {
      termBytesByStream.putIfAbsent(
          Hashing.compoundKey(setup.sessionId(), setup.streamId()), termBytes);
      super.onSetupMessage(setup, packet, length, from, index);
    }
  }

  @Override
  public int onDataPacket(
      DataHeaderFlyweight data,
      UnsafeBuffer packet,
      int length,
      InetSocketAddress from,
      int index) {
    long termBytes = termBytesByStream.get(Hashing.compoundKey(data.sessionId(), data.streamId()));
    return termBytes != 0 && framesFit(packet, length, (int) termBytes)
        ? super.onDataPacket(data, packet, length, from, index)
        : 0;
  }

  /** Whether a packet is a heartbeat or whole frames, each inside the packet and the term. */
  static boolean framesFit(UnsafeBuffer packet, int lengthBytes, int termBytes) {
    int termOffset =
        packet.getInt(DataHeaderFlyweight.TERM_OFFSET_FIELD_OFFSET, ByteOrder.LITTLE_ENDIAN);
    if (lengthBytes < HEADER_LENGTH
        || lengthBytes % FRAME_ALIGNMENT != 0
        || !isFrameOffset(termOffset, termBytes)
        || lengthBytes > termBytes - termOffset) {
      return false;
    }
    for (int at = 0; at < lengthBytes; ) {
      int frameBytes = packet.getInt(at, ByteOrder.LITTLE_ENDIAN);
      if (frameBytes < HEADER_LENGTH) {
        return frameBytes == 0 && lengthBytes == HEADER_LENGTH;
      }
      int type = FrameDescriptor.frameType(packet, at);
      if (type == HeaderFlyweight.HDR_TYPE_PAD) {
        // Only the header of padding is sent.
        return at + HEADER_LENGTH == lengthBytes && frameBytes <= termBytes - termOffset - at;
      }
      if (type != HeaderFlyweight.HDR_TYPE_DATA || frameBytes > lengthBytes - at) {
        return false;
      }
      at += BitUtil.align(frameBytes, FRAME_ALIGNMENT);
    }
    return true;
  }

  private static boolean isFrameOffset(int offset, int termBytes) {
    return offset >= 0 && offset < termBytes && offset % FRAME_ALIGNMENT == 0;
  }
}
