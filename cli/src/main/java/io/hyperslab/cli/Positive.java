package io.hyperslab.cli;

import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Accepts a whole number of 1 or more. */
final class Positive implements ITypeConverter<Integer> {
  @Override
  public Integer convert(String text) {
    return within(text, 1, Integer.MAX_VALUE);
  }

  static int within(String text, int least, int greatest) {
    try {
      int value = Integer.parseInt(text);
      if (value >= least && value <= greatest) {
        return value;
      }
    } catch (NumberFormatException _) {
      // Reported below, with the rule.
    }
    throw new TypeConversionException(
        "'%s' is not a whole number from %s to %s".formatted(text, least, greatest));
  }

  /** Accepts 0 too. */
  static final class OrZero implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return within(text, 0, Integer.MAX_VALUE);
    }
  }
}
