package io.hyperslab.h5.message;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Limits;
import io.hyperslab.h5.message.DatatypeMessage.Array;
import io.hyperslab.h5.message.DatatypeMessage.BitField;
import io.hyperslab.h5.message.DatatypeMessage.Compound;
import io.hyperslab.h5.message.DatatypeMessage.Enumeration;
import io.hyperslab.h5.message.DatatypeMessage.FixedPoint;
import io.hyperslab.h5.message.DatatypeMessage.FloatFields;
import io.hyperslab.h5.message.DatatypeMessage.FloatingPoint;
import io.hyperslab.h5.message.DatatypeMessage.Member;
import io.hyperslab.h5.message.DatatypeMessage.Opaque;
import io.hyperslab.h5.message.DatatypeMessage.Reference;
import io.hyperslab.h5.message.DatatypeMessage.Text;
import io.hyperslab.h5.message.DatatypeMessage.Unreadable;
import io.hyperslab.h5.message.DatatypeMessage.VariableLength;
import io.hyperslab.pack.Shape;
import java.io.IOException;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;

/**
 * Decodes one datatype, and those inside it.
 *
 * <pre>
 * datatype = (version, class):1 classBits:3 size:4 properties
 * </pre>
 */
final class DatatypeParser {
  private static final int WIDEST_NUMBER_BYTES = 16;
  private static final int WIDEST_EXPONENT_BITS = 30;

  private final Cursor in;
  private final int depth;
  private final int version;
  private final int classBits;
  private final int sizeBytes;

  private DatatypeParser(Cursor in, int depth, int version) throws IOException {
    this.in = in;
    this.depth = depth;
    this.version = version;
    classBits = (int) in.bits(3);
    sizeBytes = (int) in.u32();
    in.require(sizeBytes > 0, "has a size of 0, or of 2 GiB or more");
  }

  static DatatypeMessage parse(Cursor in, int depth) throws IOException {
    if (depth > Limits.TYPE_DEPTH) {
      throw in.source().unsupported("a type is nested more than " + Limits.TYPE_DEPTH + " deep");
    }
    int first = in.u8();
    int version = first >>> 4;
    in.require(version > 0, "has the invalid version 0");
    if (version > 5) {
      throw in.source().unsupported("datatype message version " + version + " is not supported");
    }
    return new DatatypeParser(in, depth, version).properties(first & 15);
  }

  private DatatypeMessage properties(int typeClass) throws IOException {
    return switch (typeClass) {
      case 0, 4 -> integer(typeClass == 4);
      case 1 -> floatingPoint();
      case 2 -> {
        in.skip(2);
        yield new Unreadable(sizeBytes, "time");
      }
      case 3 -> new Text(sizeBytes, (classBits & 15) == 2, (classBits & 15) == 0);
      case 5 -> new Opaque(sizeBytes, in.text(classBits & 0xff));
      case 6 -> compound();
      case 7 -> reference();
      case 8 -> enumeration();
      case 9 -> variableLength();
      case 10 -> array();
      case 11 -> complex();
      default -> throw in.corrupt("has the unknown class " + typeClass);
    };
  }

  private DatatypeMessage integer(boolean isBitField) throws IOException {
    int offsetBits = in.u16();
    int precisionBits = in.u16();
    in.require(
        precisionBits > 0 && offsetBits + precisionBits <= 8L * sizeBytes,
        "has bits outside its size");
    if (precisionBits > Long.SIZE) {
      return new Unreadable(sizeBytes, precisionBits + "-bit integer");
    }
    boolean signed = !isBitField && (classBits & 8) != 0;
    var number = new FixedPoint(sizeBytes, order(), signed, offsetBits, precisionBits);
    return isBitField ? new BitField(sizeBytes, number) : number;
  }

  private DatatypeMessage floatingPoint() throws IOException {
    in.skip(4);
    int signAt = classBits >>> 8 & 0xff;
    boolean impliedOne = (classBits >>> 4 & 3) == 2;
    var fields = new FloatFields(signAt, in.u8(), in.u8(), in.u8(), in.u8(), in.u32(), impliedOne);
    long sizeBits = 8L * sizeBytes;
    in.require(
        signAt < sizeBits
            && fields.exponentBits() > 0
            && fields.mantissaBits() > 0
            && fields.exponentAt() + fields.exponentBits() <= sizeBits
            && fields.mantissaAt() + fields.mantissaBits() <= sizeBits,
        "has bits outside its size");
    if ((classBits & 0x40) != 0) {
      return new Unreadable(sizeBytes, "VAX float");
    }
    if (sizeBytes > WIDEST_NUMBER_BYTES || fields.exponentBits() > WIDEST_EXPONENT_BITS) {
      return new Unreadable(sizeBytes, sizeBits + "-bit float");
    }
    return new FloatingPoint(sizeBytes, order(), fields);
  }

  private DatatypeMessage compound() throws IOException {
    var members = new ArrayList<Member>();
    var names = new HashSet<String>();
    for (int i = 0; i < (classBits & 0xffff); i++) {
      String name = name();
      in.require(names.add(name), "has two members of one name");
      long offsetBytes = in.unsigned(version < 3 ? 4 : Cursor.widthFor(sizeBytes));
      DatatypeMessage type = version == 1 ? oldMemberType() : inner();
      in.require(offsetBytes + type.sizeBytes() <= sizeBytes, "has a member outside its size");
      members.add(new Member(name, (int) offsetBytes, type));
    }
    in.require(!members.isEmpty(), "has a compound with no members");
    int endBytes = 0;
    for (Member member :
        members.stream().sorted(Comparator.comparingInt(Member::offsetBytes)).toList()) {
      in.require(member.offsetBytes() >= endBytes, "has members that overlap");
      endBytes = member.offsetBytes() + member.type().sizeBytes();
    }
    return new Compound(sizeBytes, List.copyOf(members));
  }

  /** Before there was an array class, each member could have up to four axes. */
  private DatatypeMessage oldMemberType() throws IOException {
    int rank = in.u8();
    in.require(rank <= 4, "has a member with more than 4 axes");
    long[] lengths = lengths(in.skip(11).slice(16, "a compound member"), rank);
    return rank == 0 ? inner() : arrayOf(lengths, inner());
  }

  private DatatypeMessage reference() throws IOException {
    int kind = classBits & 15;
    if (kind == 1) {
      return new Unreadable(sizeBytes, DatatypeMessage.REGION);
    }
    boolean revised = kind != 0;
    in.require(
        sizeBytes >= in.source().addressBytes() + (revised ? 3 : 0),
        "is too small for a reference");
    return new Reference(sizeBytes, revised);
  }

  private DatatypeMessage enumeration() throws IOException {
    DatatypeMessage base = inner();
    in.require(base.sizeBytes() == sizeBytes, "differs in size from its base type");
    var names = new ArrayList<String>();
    for (int i = 0; i < (classBits & 0xffff); i++) {
      names.add(name());
    }
    Cursor values = in.slice((long) names.size() * sizeBytes, "an enumeration");
    return base instanceof FixedPoint integer
        ? new Enumeration(sizeBytes, integer, List.copyOf(names), values)
        : new Unreadable(sizeBytes, "enumeration of no ordinary integer");
  }

  private DatatypeMessage variableLength() throws IOException {
    in.require(sizeBytes >= 8 + in.source().addressBytes(), "is too small for a global heap id");
    boolean isText = (classBits & 15) == 1;
    return new VariableLength(sizeBytes, inner(), isText, isText && version == 2);
  }

  private DatatypeMessage array() throws IOException {
    int rank = in.u8();
    in.require(rank <= Limits.RANK, "has more than 32 axes");
    long[] lengths = lengths(in.skip(version < 3 ? 3 : 0), rank);
    in.skip(version < 3 ? 4L * rank : 0);
    Array array = arrayOf(lengths, inner());
    in.require(array.sizeBytes() == sizeBytes, "differs in size from its elements");
    return array;
  }

  private Array arrayOf(long[] lengths, DatatypeMessage element) throws IOException {
    Shape shape = DataspaceMessage.shape(lengths, element.sizeBytes(), in);
    long arrayBytes = shape.elementCount() * element.sizeBytes();
    in.require(arrayBytes > 0 && arrayBytes <= sizeBytes, "differs in size from its elements");
    return new Array((int) arrayBytes, shape, element);
  }

  private DatatypeMessage complex() throws IOException {
    DatatypeMessage part = inner();
    in.require(2L * part.sizeBytes() == sizeBytes, "differs in size from its two parts");
    if ((classBits & 7) != 1) {
      return new Unreadable(sizeBytes, "complex number in a form other than rectangular");
    }
    return new Compound(
        sizeBytes, List.of(new Member("r", 0, part), new Member("i", part.sizeBytes(), part)));
  }

  private DatatypeMessage inner() throws IOException {
    return parse(in, depth + 1);
  }

  private String name() throws IOException {
    return in.terminatedText(version < 3 ? 8 : 1);
  }

  private ByteOrder order() {
    return (classBits & 1) == 0 ? LITTLE_ENDIAN : BIG_ENDIAN;
  }

  private static long[] lengths(Cursor from, int rank) throws IOException {
    long[] lengths = new long[rank];
    for (int axis = 0; axis < rank; axis++) {
      lengths[axis] = from.u32();
    }
    return lengths;
  }
}
