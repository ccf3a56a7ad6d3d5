package io.hyperslab.h5.value;

import io.hyperslab.h5.message.DatatypeMessage;
import java.util.stream.Stream;

/** Tells which stored types hold addresses, and so mean nothing in another file. */
public final class Pointers {
  private Pointers() {}

  /** Tells whether elements point into the global heap. */
  public static boolean intoHeap(DatatypeMessage type) {
    return parts(type).anyMatch(part -> part instanceof DatatypeMessage.VariableLength);
  }

  /** Tells whether elements point to objects. */
  public static boolean toObjects(DatatypeMessage type) {
    return parts(type).anyMatch(part -> part instanceof DatatypeMessage.Reference);
  }

  /** Tells whether elements point to regions of datasets. */
  public static boolean toRegions(DatatypeMessage type) {
    return parts(type)
        .anyMatch(part ->
            part instanceof DatatypeMessage.Unreadable other
                && other.description().equals(DatatypeMessage.REGION));
  }

  /** Tells whether elements hold any address. */
  public static boolean any(DatatypeMessage type) {
    return intoHeap(type) || toObjects(type) || toRegions(type);
  }

  private static Stream<DatatypeMessage> parts(DatatypeMessage type) {
    Stream<DatatypeMessage> inner =
        switch (type) {
          case DatatypeMessage.Compound compound ->
              compound.members().stream().flatMap(member -> parts(member.type()));
          case DatatypeMessage.Array array -> parts(array.element());
          case DatatypeMessage.VariableLength list -> parts(list.element());
          default -> Stream.empty();
        };
    return Stream.concat(Stream.of(type), inner);
  }
}
