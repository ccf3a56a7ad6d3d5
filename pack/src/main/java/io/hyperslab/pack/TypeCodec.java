package io.hyperslab.pack;

import io.hyperslab.pack.plan.Plan;
import io.hyperslab.pack.plan.PlanReader;
import io.hyperslab.pack.plan.PlanWriter;
import io.hyperslab.pack.plan.Signature;

/**
 * The wire form of a datatype: its normal form, as variable-length integers.
 *
 * <pre>
 * type = element boundsKind lower extent origin plan signature
 * element = 0 for several primitives, else 1 + the primitive's ordinal
 * </pre>
 */
@SuppressWarnings("EnumOrdinal") // the ranks of a job run one version of this class
final class TypeCodec {
  private TypeCodec() {}

  static byte[] encode(Typemap type) {
    PlanWriter out = new PlanWriter();
    Primitive element = type.element();
    out.number(element == null ? 0 : element.ordinal() + 1);
    out.number(type.bounds().kind().ordinal());
    out.number(type.lowerBoundBytes());
    out.number(type.extentBytes());
    out.number(type.originBytes());
    out.plan(type.plan());
    out.signature(type.signature());
    return out.toByteArray();
  }

  static Datatype decode(byte[] bytes) {
    PlanReader in = new PlanReader(bytes);
    Primitive[] primitives = Primitive.values();
    int code = in.index(primitives.length + 1);
    Primitive element = code == 0 ? null : primitives[code - 1];
    Bounds.Kind kind = Bounds.Kind.values()[in.index(Bounds.Kind.values().length)];
    Bounds bounds = new Bounds(kind, in.number(), in.number());
    long originBytes = in.number();
    Plan plan = in.plan();
    Signature signature = in.signature();
    in.requireEnd();
    PlanReader.require(plan.sizeBytes() % signature.periodBytes() == 0, "it ends mid-element");
    PlanReader.require(
        element == null || signature == Typemap.of(element).signature(),
        "its elements have the wrong width");
    PlanReader.require(
        kind != Bounds.Kind.NONE || (bounds.equals(Bounds.NONE) && plan.sizeBytes() == 0),
        "it has no bounds");
    Recipe recipe = new Recipe("decoded", element == null ? "mixed" : element, originBytes, plan);
    Typemap type = new Typemap(plan, originBytes, bounds, signature, element, recipe);
    if (element != null && plan.sizeBytes() == element.sizeBytes()) {
      return type.equals(Typemap.of(element)) ? element : type;
    }
    return type;
  }
}
