package io.hyperslab.internal.linux;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout.PathElement;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;
import java.lang.invoke.MethodHandle;

/**
 * A function of the C library that the JDK lacks. Make one only if {@link #isAllowed}.
 *
 * <p>Linking a new signature takes tens of milliseconds. On every 64-bit Linux ABI these functions
 * take their arguments in the same six registers, and ignore those that they do not need, so one
 * signature serves all.
 */
@SuppressWarnings("restricted")
public final class SystemCall {
  private static final int EINTR = 4;
  private static volatile boolean linked;

  private final MemorySegment function;

  private static final class Signature {
    static final MethodHandle CALL =
        Linker.nativeLinker()
            .downcallHandle(
                FunctionDescriptor.of(
                    JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

    static {
      linked = true;
    }
  }

  /** Linked only once a call has failed. */
  private static final class WithError {
    static final StructLayout STATE = Linker.Option.captureStateLayout();
    static final long ERRNO = STATE.byteOffset(PathElement.groupElement("errno"));
    static final MethodHandle CALL =
        Linker.nativeLinker()
            .downcallHandle(
                FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                Linker.Option.captureCallState("errno"));
  }

  /** Finds a function by its name. */
  public SystemCall(String name) {
    function = Linker.nativeLinker().defaultLookup().findOrThrow(name);
  }

  /** Whether this is a 64-bit Linux, and the program lets the engine call it. */
  public static boolean isAllowed() {
    return !Boolean.getBoolean("hyperslab.portable")
        && "Linux".equals(System.getProperty("os.name"))
        && SystemCall.class.getModule().isNativeAccessEnabled()
        && ADDRESS.byteSize() == Long.BYTES;
  }

  /** Whether the first call, which is the slow one, has been made. */
  public static boolean isLinked() {
    return linked;
  }

  /** Makes a first call if that is allowed, so that no transfer has to. */
  public static void linkAhead() {
    if (!linked && isAllowed()) {
      new SystemCall("getpid").call(0, 0, 0, 0);
    }
  }

  /** Calls a function of up to four arguments that returns an int. */
  public int call(long a, long b, long c, long d) {
    return (int) call(a, b, c, d, 0, 0);
  }

  /**
   * Calls a function that returns 0 if it works, and that can be repeated. Returns 0, or errno.
   * Since the JVM may overwrite errno, a call that failed is made again in a way that keeps it.
   */
  public int errorOf(long a, long b, long c, long d) {
    if (call(a, b, c, d) == 0) {
      return 0;
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment state = arena.allocate(WithError.STATE);
      while ((int) WithError.CALL.invokeExact(function, state, a, b, c, d) != 0) {
        int error = state.get(JAVA_INT, WithError.ERRNO);
        if (error != EINTR) {
          return error;
        }
      }
      return 0;
    } catch (RuntimeException | Error unchecked) {
      throw unchecked;
    } catch (Throwable impossible) {
      throw new AssertionError(impossible);
    }
  }

  /** Calls a function of up to six arguments that returns a long. */
  public long call(long a, long b, long c, long d, long e, long f) {
    try {
      return (long) Signature.CALL.invokeExact(function, a, b, c, d, e, f);
    } catch (RuntimeException | Error unchecked) {
      throw unchecked;
    } catch (Throwable impossible) {
      throw new AssertionError(impossible);
    }
  }
}
