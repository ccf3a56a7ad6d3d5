package io.hyperslab.window;

import io.hyperslab.comm.Operator;
import io.hyperslab.comm.Request;
import io.hyperslab.internal.ranks.onesided.IntegerCell;
import io.hyperslab.internal.ranks.onesided.OpenEpoch;
import io.hyperslab.internal.ranks.onesided.TargetLayout;
import io.hyperslab.internal.ranks.onesided.Update;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Slab;
import java.io.IOException;

/**
 * A period in which this rank may use the memory of a {@link Window}'s ranks.
 *
 * <p><b>Placing data.</b> An operation names its data at the target by an offset in bytes and a
 * type. That is one item of the type, with its byte 0 at the offset; a primitive is repeated to
 * match the buffer. The two sides may differ in layout, but not in size, nor in primitive unless
 * one is {@code BYTE}. Data outside the target's memory is an {@link IndexOutOfBoundsException}. A
 * refused operation changes nothing, and the epoch stays usable.
 *
 * <p><b>Completion.</b> When a call returns, unless it only starts, its source may be reused and
 * its result is filled in. A thread's operations on one target take effect in order. Other ranks
 * are sure to see them after {@link #flush} or {@link #close}. A buffer that overlaps the data at
 * the target is refused.
 *
 * <p><b>Atomicity.</b> {@link #accumulate}, {@link #fetchAndOp} and {@link #compareAndSwap} are
 * atomic for each element with respect to each other, whatever their operators. Puts and gets are
 * not.
 *
 * <p>Any thread may call, several at once; their calls must return before the epoch is closed.
 */
public final class Epoch implements AutoCloseable {
  static final int EVERY_RANK = -1;

  private final OpenEpoch access;
  private final int rank;

  Epoch(OpenEpoch access, int rank) {
    this.access = access;
    this.rank = rank;
  }

  /**
   * Returns this same epoch, aimed at one of the ranks that it covers. Closing either ends both. At
   * {@link io.hyperslab.comm.Communicator#NO_RANK}, operations do nothing: results stay as they
   * are, and those that return an integer return their first argument. Local.
   */
  public Epoch at(int targetRank) {
    access.requireCovers(targetRank);
    return new Epoch(access, targetRank);
  }

  /** Copies the source to the target's memory. Not collective. */
  public void put(Slab source, long offsetBytes, Datatype type) throws IOException {
    access.put(target(), source, TargetLayout.matching(source, offsetBytes, type));
  }

  /** Copies from the target's memory to the result. Not collective. */
  public void get(Slab result, long offsetBytes, Datatype type) throws IOException {
    access.get(target(), result, TargetLayout.matching(result, offsetBytes, type));
  }

  /**
   * Starts a {@link #put}. The source must stay unchanged until the request is complete, which it
   * is after {@link #flush} or {@link #close} too. Until then the put keeps no order with other
   * operations. Not collective.
   */
  public Request startPut(Slab source, long offsetBytes, Datatype type) throws IOException {
    return access.startPut(target(), source, TargetLayout.matching(source, offsetBytes, type));
  }

  /**
   * Starts a {@link #get}. The result is filled in once the request is complete, which it is after
   * {@link #flush} or {@link #close} too. Until then the get keeps no order with other operations.
   * Not collective.
   */
  public Request startGet(Slab result, long offsetBytes, Datatype type) throws IOException {
    return access.startGet(target(), result, TargetLayout.matching(result, offsetBytes, type));
  }

  /**
   * Combines the source into the target's memory. Not collective.
   *
   * @param type made of one primitive, or of the pairs that {@link Operator#minLocation} takes
   * @param operator a built-in one, which here includes {@link Operator#REPLACE}
   */
  public void accumulate(Slab source, long offsetBytes, Datatype type, Operator operator)
      throws IOException {
    TargetLayout placement = TargetLayout.matching(source, offsetBytes, type);
    access.update(target(), Update.of(operator, placement, false), source, null, placement);
  }

  /**
   * As {@link #accumulate}, and fills the result, which may be the source, with the old values.
   * With {@link Operator#KEEP} it is an atomic read. Not collective.
   */
  public void fetchAndOp(
      Slab source, Slab result, long offsetBytes, Datatype type, Operator operator)
      throws IOException {
    TargetLayout placement = TargetLayout.matching(source, offsetBytes, type);
    access.update(target(), Update.of(operator, placement, true), source, result, placement);
  }

  /**
   * Combines a value into one integer of the target, and returns the old one. Not collective.
   *
   * @throws IllegalArgumentException if the type is no integer, or cannot hold the value
   */
  public long fetchAndOp(long value, long offsetBytes, Primitive type, Operator operator)
      throws IOException {
    IntegerCell cell = new IntegerCell(type, value);
    fetchAndOp(cell.slab(), cell.slab(), offsetBytes, type, operator);
    return cell.value();
  }

  /**
   * Replaces one element of the target if it has the same bits as the expected one, and fills the
   * result with the old element either way. Not collective.
   */
  public void compareAndSwap(
      Slab expected, Slab replacement, Slab result, long offsetBytes, Datatype type)
      throws IOException {
    TargetLayout placement = TargetLayout.matching(expected, offsetBytes, type);
    placement.requireMatch(replacement);
    Slab operands = Slab.concat(expected, replacement);
    access.update(target(), Update.compareAndSwap(placement), operands, result, placement);
  }

  /**
   * Replaces one integer of the target if it is the expected one, and returns the old one. Not
   * collective.
   *
   * @throws IllegalArgumentException if the type is no integer, or cannot hold the values
   */
  public long compareAndSwap(long expected, long replacement, long offsetBytes, Primitive type)
      throws IOException {
    IntegerCell cell = new IntegerCell(type, expected);
    Slab wanted = new IntegerCell(type, replacement).slab();
    compareAndSwap(cell.slab(), wanted, cell.slab(), offsetBytes, type);
    return cell.value();
  }

  /**
   * Waits until the operations so far are done at the target, or at all if none is chosen. Not
   * collective.
   */
  public void flush() throws IOException {
    if (rank == EVERY_RANK) {
      access.flush();
    } else {
      access.flush(rank);
    }
  }

  /**
   * Completes the operations and releases the locks, or tells the targets of a {@link
   * Window#start}. Collective if a {@link Window#fence} began the epoch. A second call does
   * nothing.
   */
  @Override
  public void close() throws IOException {
    access.close();
  }

  private int target() {
    if (rank == EVERY_RANK) {
      throw new IllegalStateException(
          "this epoch is not aimed at one rank; choose one with at(rank)");
    }
    return rank;
  }
}
