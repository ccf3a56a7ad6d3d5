package io.hyperslab.internal.process;

import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One listener for SIGTERM. While any is open, the signal is only noted; otherwise it does what it
 * did before. The JDK's only interface to signals, {@code sun.misc.Signal}, is reached by
 * reflection because naming it is a compiler warning that cannot be silenced.
 */
public final class StopSignal implements AutoCloseable {
  private static final Set<StopSignal> OPEN = ConcurrentHashMap.newKeySet();
  private static volatile @Nullable Object earlierHandler;

  private volatile boolean received;

  /** Starts listening. */
  public StopSignal() {
    install();
    OPEN.add(this);
  }

  /** Tells whether the signal has come since this began to listen. */
  public boolean isReceived() {
    return received;
  }

  @Override
  public void close() {
    OPEN.remove(this);
  }

  private static synchronized void install() {
    if (earlierHandler != null) {
      return;
    }
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      var type = MethodType.methodType(void.class, Object.class);
      Object ours =
          MethodHandleProxies.asInterfaceInstance(
              handler, MethodHandles.lookup().findStatic(StopSignal.class, "handle", type));
      Object term = signal.getConstructor(String.class).newInstance("TERM");
      earlierHandler = signal.getMethod("handle", signal, handler).invoke(null, term, ours);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(
          "cannot listen for SIGTERM; that needs the module jdk.unsupported, and a JVM without -Xrs",
          e);
    }
  }

  @SuppressWarnings("UnusedMethod") // The JVM calls it, on a thread of its own.
  private static void handle(Object signal) throws ReflectiveOperationException {
    boolean heard = false;
    for (StopSignal listener : OPEN) {
      listener.received = true;
      heard = true;
    }
    if (!heard) {
      Class.forName("sun.misc.SignalHandler")
          .getMethod("handle", signal.getClass())
          .invoke(earlierHandler, signal);
    }
  }
}
