package io.hyperslab.internal.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.hyperslab.hint.Hints;
import java.util.List;
import org.junit.jupiter.api.Test;

class HintValuesTest {
  private static Hints hint(String text) {
    return Hints.none().with("key", text);
  }

  @Test
  void takesBothEndsOfTheRange() {
    assertThat(HintValues.number(Hints.none(), "key", 1, 8)).isEmpty();
    assertThat(HintValues.number(hint("1"), "key", 1, 8)).hasValue(1);
    assertThat(HintValues.number(hint("8"), "key", 1, 8)).hasValue(8);
  }

  @Test
  void namesTheHintItsTextAndTheRange() {
    for (String text : List.of("0", "9", "-1", "", " 2", "2.0", "1M", "99999999999999999999")) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> HintValues.number(hint(text), "key", 1, 8))
          .withMessage("the hint key is '%s', but must be a whole number from 1 to 8", text);
    }
  }

  @Test
  void takesOnlyTheWordsThatItOffers() {
    List<String> words = List.of("auto", "mapped");
    assertThat(HintValues.word(Hints.none(), "key", words)).isEqualTo("auto");
    assertThat(HintValues.word(hint("mapped"), "key", words)).isEqualTo("mapped");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> HintValues.word(hint("Mapped"), "key", words))
        .withMessage("the hint key is 'Mapped', but must be one of [auto, mapped]");
  }
}
