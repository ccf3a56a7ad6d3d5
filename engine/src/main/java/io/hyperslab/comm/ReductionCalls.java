package io.hyperslab.comm;

import static io.hyperslab.internal.ranks.message.CallSignature.NO_ROOT;

import io.hyperslab.internal.ranks.collective.Arithmetic;
import io.hyperslab.internal.ranks.collective.Exchange;
import io.hyperslab.internal.ranks.collective.Reductions;
import io.hyperslab.internal.ranks.memory.SpareBuffer;
import io.hyperslab.internal.ranks.memory.Usability;
import io.hyperslab.internal.ranks.message.Collective;
import io.hyperslab.internal.ranks.message.RankGroup;
import io.hyperslab.internal.ranks.message.StartedCall;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The collective calls of a {@link Communicator} that combine data. */
abstract sealed class ReductionCalls extends MovementCalls permits Communicator {
  private final Reductions reductions = new Reductions(exchange);
  private final long[] word = new long[1];
  private final Slab wordSlab = Slab.of(word);

  ReductionCalls(RankGroup group) {
    super(group);
  }

  /**
   * Combines the ranks' sources, element by element, into the root's target. Collective.
   *
   * @param target ignored except on the root, where it may be the source
   */
  public void reduce(Slab source, Slab target, Operator operator, int root) throws IOException {
    reduce(Collective.REDUCE, source, target, operator, root);
  }

  /**
   * Starts {@link #reduce(Slab, Slab, Operator, int)}, which borrows its buffers until the request
   * is complete. Collective.
   */
  public Request startReduce(Slab source, Slab target, Operator operator, int root)
      throws IOException {
    return request(reduce(Collective.START_REDUCE, source, target, operator, root));
  }

  private @Nullable StartedCall reduce(
      Collective kind, Slab source, Slab target, Operator operator, int root) throws IOException {
    group.requireRank(root);
    Slab result = rank() == root ? checked(source, target) : target;
    try (var call = begin(kind, root, source, operator)) {
      reductions.reduce(source, result, root);
      return call.complete();
    }
  }

  /**
   * Combines the ranks' sources into every rank's target, which may be its source. All ranks get
   * the same bits, and so does every run with the same ranks on the same hosts. Collective.
   */
  public void allReduce(Slab source, Slab target, Operator operator) throws IOException {
    allReduce(Collective.ALL_REDUCE, source, target, operator);
  }

  /**
   * Starts {@link #allReduce(Slab, Slab, Operator)}, which borrows its buffers until the request is
   * complete. Collective.
   */
  public Request startAllReduce(Slab source, Slab target, Operator operator) throws IOException {
    return request(allReduce(Collective.START_ALL_REDUCE, source, target, operator));
  }

  private @Nullable StartedCall allReduce(
      Collective kind, Slab source, Slab target, Operator operator) throws IOException {
    Slab result = checked(source, target);
    try (var call = begin(kind, NO_ROOT, source, operator)) {
      reductions.allReduce(source, result);
      return call.complete();
    }
  }

  /** Returns the combination of every rank's value. Collective. */
  public long allReduce(long value, Operator operator) throws IOException {
    return allReduceWord(Collective.ALL_REDUCE, Long.BYTES, value, Primitive.INT64, operator);
  }

  /** Returns the combination of every rank's value. Collective. */
  public double allReduce(double value, Operator operator) throws IOException {
    long bits = Double.doubleToRawLongBits(value);
    return Double.longBitsToDouble(
        allReduceWord(Collective.ALL_REDUCE, Long.BYTES, bits, Primitive.FLOAT64, operator));
  }

  /**
   * Combines the sources of ranks 0 to this one into the target, which may be the source.
   * Collective.
   */
  public void scan(Slab source, Slab target, Operator operator) throws IOException {
    Slab result = checked(source, target);
    try (var call = begin(Collective.SCAN, NO_ROOT, source, operator)) {
      reductions.scan(source, result, true);
      call.complete();
    }
  }

  /** Returns the combination of the values of ranks 0 to this one. Collective. */
  public long scan(long value, Operator operator) throws IOException {
    return scanWord(Collective.SCAN, value, Primitive.INT64, operator);
  }

  /** Returns the combination of the values of ranks 0 to this one. Collective. */
  public double scan(double value, Operator operator) throws IOException {
    long bits = Double.doubleToRawLongBits(value);
    return Double.longBitsToDouble(scanWord(Collective.SCAN, bits, Primitive.FLOAT64, operator));
  }

  /**
   * Returns the combination of the earlier ranks' values, such as where this rank's part of an
   * array starts. Rank 0 gets the operator's identity: 0 for a sum. Collective.
   *
   * @param operator a built-in one that has an identity
   */
  public long exclusiveScan(long value, Operator operator) throws IOException {
    long identity = Arithmetic.withIdentity(operator.reduction).integerIdentity();
    long before = scanWord(Collective.EXCLUSIVE_SCAN, value, Primitive.INT64, operator);
    return rank() == 0 ? identity : before;
  }

  /** As {@link #exclusiveScan(long, Operator)}, for a real number. Collective. */
  public double exclusiveScan(double value, Operator operator) throws IOException {
    double identity = Arithmetic.withIdentity(operator.reduction).realIdentity();
    long bits = Double.doubleToRawLongBits(value);
    long before = scanWord(Collective.EXCLUSIVE_SCAN, bits, Primitive.FLOAT64, operator);
    return rank() == 0 ? identity : Double.longBitsToDouble(before);
  }

  /**
   * As {@link #scan(Slab, Slab, Operator)} without this rank's source. Rank 0's target is
   * unchanged. Collective.
   */
  public void exclusiveScan(Slab source, Slab target, Operator operator) throws IOException {
    Slab result = checked(source, target);
    try (var call = begin(Collective.EXCLUSIVE_SCAN, NO_ROOT, source, operator)) {
      reductions.scan(source, result, false);
      call.complete();
    }
  }

  /**
   * Combines the ranks' sources, and gives each rank an equal block of the result. Collective.
   *
   * @param target may be the first block of the source or this rank's own; or the whole source,
   *     whose first block then takes the result
   */
  public void reduceScatter(Slab source, Slab target, Operator operator) throws IOException {
    boolean isWhole = source.sizeBytes() % size() == 0 && source.coincidesWith(target);
    long bytes = isWhole ? target.sizeBytes() / size() : target.sizeBytes();
    BufferChecks.requireSize("source", source, size(), bytes);
    reduceScatter(
        IntStream.range(0, size()).mapToObj(rank -> source.slice(rank * bytes, bytes)).toList(),
        target.slice(0, bytes),
        operator);
  }

  /**
   * Combines every rank's source i into the target of rank i. Collective.
   *
   * @param sources one for each rank, as large as its target, and all of one primitive
   * @param target may be this rank's own source, or the start of all the sources
   */
  public void reduceScatter(List<Slab> sources, Slab target, Operator operator) throws IOException {
    long bytes = BufferChecks.requireBlocks(sources, size(), false);
    BufferChecks.requireResult(sources.get(rank()), target);
    Slab all = BufferChecks.joined(sources);
    boolean inPlace = target.overlaps(all);
    if (inPlace && !target.coincidesWith(all.slice(0, target.sizeBytes()))) {
      BufferChecks.requireApartOrOwn(target, sources, rank());
    }
    sources.stream()
        .filter(each -> each.sizeBytes() > 0)
        .forEach(each -> BufferChecks.requireItems(each, operator));
    Primitive element = BufferChecks.requireItems(all, operator);
    long arguments = hash(BufferChecks.hashOfSizes(sources), element, operator);
    try (SpareBuffer spare = inPlace ? SpareBuffer.of(target.sizeBytes()) : null;
        var call = exchange.begin(Collective.REDUCE_SCATTER, NO_ROOT, arguments, bytes)) {
      Slab result = spare == null ? target : spare.slab();
      reductions.use(operator.reduction, element).reduceScatter(sources, result);
      if (spare != null) {
        Slab.copy(result, target);
      }
      call.complete();
    }
  }

  long allReduceWord(
      Collective kind, long arguments, long bits, Primitive element, Operator operator)
      throws IOException {
    try (var call = beginWord(kind, arguments, bits, element, operator)) {
      reductions.allReduce(wordSlab, wordSlab);
      call.complete();
      return word[0];
    }
  }

  private long scanWord(Collective kind, long bits, Primitive element, Operator operator)
      throws IOException {
    try (var call = beginWord(kind, Long.BYTES, bits, element, operator)) {
      reductions.scan(wordSlab, wordSlab, kind == Collective.SCAN);
      call.complete();
      return word[0];
    }
  }

  private Exchange beginWord(
      Collective kind, long arguments, long bits, Primitive element, Operator operator)
      throws IOException {
    int itemBytes = operator.reduction.itemBytes(element);
    if (itemBytes != Long.BYTES) {
      throw new IllegalArgumentException(
          "%s combines items of %d bytes, not one %s".formatted(operator, itemBytes, element));
    }
    Exchange call = exchange.begin(kind, NO_ROOT, hash(arguments, element, operator), Long.BYTES);
    word[0] = bits;
    reductions.use(operator.reduction, element);
    return call;
  }

  /** Returns the slab that takes the result, which in place is the source itself. */
  private static Slab checked(Slab source, Slab target) {
    BufferChecks.requireResult(source, target);
    return BufferChecks.isInPlace(source, target) && !source.isReadOnly() ? source : target;
  }

  private Exchange begin(Collective kind, int root, Slab source, Operator operator)
      throws IOException {
    Usability.requireReadable(source);
    Primitive element = BufferChecks.requireItems(source, operator);
    long bytes = source.sizeBytes();
    Exchange call = exchange.begin(kind, root, hash(bytes, element, operator), bytes);
    reductions.use(operator.reduction, element);
    return call;
  }

  private static long hash(long sizes, @Nullable Primitive element, Operator operator) {
    long type = element == null ? 0 : element.name().hashCode();
    return (sizes * 1_000_003 + type) * 1_000_003 + operator.reduction.fingerprint();
  }
}
