package io.hyperslab.internal.text;

import io.hyperslab.pack.Primitive;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One conversion of C's printf, as a {@code C_format} attribute gives it. Java's formatter rounds
 * the shortest decimal instead of the value, and has other flags, so it cannot stand in.
 */
public final class PrintfFormat {
  private static final Pattern CONVERSION =
      Pattern.compile("( *)%([-+ #0]*+)(\\d{0,2})(?:\\.(\\d{0,2}))?[hlL]{0,2}([diouxXeEfFgG])( *)");

  private final Primitive type;
  private final String before;
  private final String flags;
  private final int width;
  private final int precision;
  private final char conversion;
  private final String after;

  private PrintfFormat(Primitive type, Matcher parts) {
    this.type = type;
    before = parts.group(1);
    flags = parts.group(2);
    width = Integer.parseInt("0" + parts.group(3));
    precision = parts.group(4) == null ? -1 : Integer.parseInt("0" + parts.group(4));
    conversion = parts.group(5).charAt(0);
    after = parts.group(6);
  }

  /** Returns a format if it is one conversion that suits a type. Other text would become CDL. */
  public static Optional<PrintfFormat> parse(String format, Primitive type) {
    Matcher parts = CONVERSION.matcher(format);
    boolean isFloating =
        type == Primitive.FLOAT16 || type == Primitive.FLOAT32 || type == Primitive.FLOAT64;
    return parts.matches() && "eEfFgG".contains(parts.group(5)) == isFloating
        ? Optional.of(new PrintfFormat(type, parts))
        : Optional.empty();
  }

  /** Formats an integer. Unlike C, it keeps every bit whatever the length modifier says. */
  public String format(long value) {
    boolean signed = conversion == 'd' || conversion == 'i';
    boolean negative = signed && value < 0 && type != Primitive.UINT64;
    long bits = negative ? -value : type.sizeBytes() == Long.BYTES ? value : value & 0xffffffffL;
    int radix = conversion == 'o' ? 8 : conversion == 'x' || conversion == 'X' ? 16 : 10;
    String digits = bits == 0 && precision == 0 ? "" : Long.toUnsignedString(bits, radix);
    digits = "0".repeat(Math.max(0, precision - digits.length())) + digits;
    String prefix = signed ? sign(negative) : "";
    if (has('#') && radix == 16 && bits != 0) {
      prefix = "0x";
    } else if (has('#') && radix == 8 && !digits.startsWith("0")) {
      digits = "0" + digits;
    }
    return padded(prefix, digits, precision < 0);
  }

  /** Formats a finite floating-point number. */
  public String format(double value) {
    var exact = new BigDecimal(Math.abs(value));
    int decimals = precision < 0 ? 6 : precision;
    String digits =
        switch (Character.toLowerCase(conversion)) {
          case 'f' -> fixed(exact, decimals, false);
          case 'e' -> scientific(exact, decimals, false);
          default -> {
            int significant = Math.max(1, decimals);
            int exponent = exponent(exact, significant);
            yield exponent < -4 || exponent >= significant
                ? scientific(exact, significant - 1, !has('#'))
                : fixed(exact, significant - 1 - exponent, !has('#'));
          }
        };
    return padded(sign(Double.doubleToRawLongBits(value) < 0), digits, true);
  }

  private String fixed(BigDecimal exact, int decimals, boolean trimmed) {
    BigDecimal rounded = exact.setScale(decimals, RoundingMode.HALF_EVEN);
    return (trimmed ? rounded.stripTrailingZeros() : rounded).toPlainString()
        + (decimals == 0 && has('#') ? "." : "");
  }

  private String scientific(BigDecimal exact, int decimals, boolean trimmed) {
    int exponent = exponent(exact, decimals + 1);
    int power = Math.abs(exponent);
    return fixed(exact.scaleByPowerOfTen(-exponent), decimals, trimmed)
        + (exponent < 0 ? "e-" : "e+")
        + (power < 10 ? "0" : "")
        + power;
  }

  private static int exponent(BigDecimal exact, int significant) {
    BigDecimal rounded = exact.round(new MathContext(significant, RoundingMode.HALF_EVEN));
    return rounded.precision() - rounded.scale() - 1;
  }

  private String sign(boolean negative) {
    return negative ? "-" : has('+') ? "+" : has(' ') ? " " : "";
  }

  private String padded(String prefix, String digits, boolean takesZeros) {
    int room = Math.max(0, width - prefix.length() - digits.length());
    String text =
        has('-')
            ? prefix + digits + " ".repeat(room)
            : has('0') && takesZeros
                ? prefix + "0".repeat(room) + digits
                : " ".repeat(room) + prefix + digits;
    return before
        + (Character.isUpperCase(conversion) ? text.toUpperCase(Locale.ROOT) : text)
        + after;
  }

  private boolean has(char flag) {
    return flags.indexOf(flag) >= 0;
  }
}
