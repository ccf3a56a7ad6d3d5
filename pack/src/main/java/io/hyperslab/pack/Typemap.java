package io.hyperslab.pack;

import io.hyperslab.pack.plan.Exact;
import io.hyperslab.pack.plan.Plan;
import io.hyperslab.pack.plan.Plans;
import io.hyperslab.pack.plan.Signature;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A datatype in normal form, and the steps that constructors are composed of.
 *
 * @param plan where the bytes lie, counted from the first packed byte
 * @param originBytes the offset of the first packed byte
 * @param signature the element widths along the packed stream
 * @param element the only primitive, or null if there are several
 * @param recipe how the user built the type
 */
record Typemap(
    Plan plan,
    long originBytes,
    Bounds bounds,
    Signature signature,
    @Nullable Primitive element,
    Recipe recipe)
    implements Datatype {

  private static final Typemap[] PRIMITIVES = primitives();

  Typemap {
    originBytes = plan.sizeBytes() == 0 ? 0 : originBytes;
    Exact.plus(originBytes, plan.lowBytes());
    Exact.plus(originBytes, plan.highBytes());
  }

  private static Typemap[] primitives() {
    Primitive[] all = Primitive.values();
    Typemap[] maps = new Typemap[all.length];
    for (int i = 0; i < all.length; i++) {
      int width = (int) all[i].sizeBytes();
      Bounds bounds = new Bounds(Bounds.Kind.OF_DATA, 0, width);
      maps[i] = new Typemap(Plans.run(width), 0, bounds, Signature.of(width), all[i], Recipe.NONE);
    }
    return maps;
  }

  @SuppressWarnings("EnumOrdinal") // the table is built from values()
  static Typemap of(Datatype type) {
    return type instanceof Typemap map ? map : PRIMITIVES[((Primitive) type).ordinal()];
  }

  @Override
  public long sizeBytes() {
    return plan.sizeBytes();
  }

  Typemap with(Plan newPlan, long newOriginBytes, Bounds newBounds) {
    return new Typemap(newPlan, newOriginBytes, newBounds, signature, element, recipe);
  }

  Typemap times(long count) {
    return repeated(count, bounds.extentBytes());
  }

  Typemap repeated(long count, long strideBytes) {
    if (Checks.notNegative(count, "a count or block length") <= 1) {
      return count == 1 ? this : with(Plans.EMPTY, 0, Bounds.NONE);
    }
    long lastBytes = Exact.times(count - 1, strideBytes);
    return with(
        Plans.loop(count, strideBytes, plan),
        originBytes,
        bounds.spread(Math.min(0, lastBytes), Math.max(0, lastBytes)));
  }

  Typemap shifted(long bytes) {
    return with(plan, Exact.plus(originBytes, bytes), bounds.spread(bytes, bytes));
  }

  /** Returns a copy at each displacement. */
  Typemap at(long[] displacements, long unitBytes) {
    if (displacements.length == 0 || bounds.kind() == Bounds.Kind.NONE) {
      return times(0);
    }
    if (displacements.length > 1 && evenlySpaced(displacements)) {
      long step = Exact.minus(displacements[1], displacements[0]);
      Exact.plus(displacements[0], Exact.times(displacements.length - 1, step));
      return repeated(displacements.length, Exact.times(step, unitBytes))
          .shifted(Exact.times(displacements[0], unitBytes));
    }
    long[] offsets = displacements.clone();
    long first = offsets[0];
    long least = first;
    long most = first;
    for (int i = 0; i < offsets.length; i++) {
      long displacement = offsets[i];
      if (displacement < least) {
        least = displacement;
      } else if (displacement > most) {
        most = displacement;
      }
      offsets[i] = (displacement - first) * unitBytes;
    }
    // No offset has overflowed if the two extremes and their distance do not.
    long oneEnd = Exact.times(least, unitBytes);
    long otherEnd = Exact.times(most, unitBytes);
    Exact.minus(Math.max(oneEnd, otherEnd), Math.min(oneEnd, otherEnd));
    return with(
        Plans.listed(offsets, plan),
        Exact.plus(originBytes, first * unitBytes),
        bounds.spread(Math.min(oneEnd, otherEnd), Math.max(oneEnd, otherEnd)));
  }

  /** Has no branch in its loop, so the JIT vectorises it: programs list thousands of even rows. */
  private static boolean evenlySpaced(long[] displacements) {
    long step = displacements[1] - displacements[0];
    long differences = 0;
    for (int i = 1; i < displacements.length; i++) {
      differences |= (displacements[i] - displacements[i - 1]) ^ step;
    }
    return differences == 0;
  }

  Typemap resized(long lowerBytes, long extentBytes) {
    return with(plan, originBytes, new Bounds(Bounds.Kind.EXPLICIT, lowerBytes, extentBytes));
  }

  /** Finishes a constructor. */
  Typemap named(String constructor, Object... arguments) {
    Bounds padded = bounds.padded(signature.widestBytes());
    return new Typemap(
        plan, originBytes, padded, signature, element, new Recipe(constructor, arguments));
  }

  @Override
  public boolean equals(Object other) {
    return other == this || (other instanceof Typemap map && Arrays.equals(encode(), map.encode()));
  }

  @Override
  public int hashCode() {
    return Long.hashCode((sizeBytes() * 31 + originBytes) * 31 + plan.spanBytes());
  }

  @Override
  public String toString() {
    return recipe.toString();
  }
}
