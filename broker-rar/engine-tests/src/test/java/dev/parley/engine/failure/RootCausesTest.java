package dev.parley.engine.failure;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RootCausesTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a.Sha256Exception: order A-17 of 'Ann' at 10:15:02.5 | a.Sha256Exception: order # of # at #
            a.B: ann@example.org has 12.50 on 019b7a3c-5f10-7a21 | a.B: # has # on #
            a.B: ORA-00060: deadlock in session 12               | a.B: ORA-00060: deadlock in session #
            a.B: HTTP 503 for order 503                          | a.B: HTTP 503 for order #
            a.B: {"error":"card_declined","id":7}                | a.B: {"error":"card_declined","id":#}
            a.B: Cannot invoke "Order.id()" as it's null         | a.B: Cannot invoke "Order.id()" as it's null
            """)
    void valuesAreMaskedAndCodesAndNamesAreNot(String cause, String pattern) {
        assertThat(RootCauses.patternOf(cause)).isEqualTo(pattern);
    }

    @Test
    void causesThatDifferLateOrAfterALineBreakHaveDifferentIds() {
        for (String start : List.of("a.B: " + "long ".repeat(100), "a.B: \n  ")) {
            assertThat(RootCauses.idOf(start + "deadlock")).isNotEqualTo(RootCauses.idOf(start + "closed"));
        }
    }
}
