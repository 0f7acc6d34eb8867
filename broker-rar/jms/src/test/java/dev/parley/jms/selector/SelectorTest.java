package dev.parley.jms.selector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.jms.InvalidSelectorException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.selector.filter.Filterable;
import org.apache.activemq.artemis.selector.impl.SelectorParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectorTest {
    private static final Map<String, Object> FIELDS =
            Map.of("i", 3, "l", -7L, "d", 2.5, "f", 1.5f, "s", "a_b", "t", "it's", "yes", true, "no", false);

    private final Random random = new Random(31);

    @Test
    void itAgreesWithArtemis() throws Exception {
        int selected = 0;
        for (int i = 0; i < 2_000; i++) {
            String text = condition(3);
            boolean expected = SelectorParser.parse(text).matches(new Oracle());
            assertThat(JmsSelectors.parse(text).selects(FIELDS)).as(text).isEqualTo(expected);
            selected += expected ? 1 : 0;
        }
        assertThat(selected).isBetween(400, 1_600);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            i = 0x3 AND i = 03 AND i = 3L AND d = 25e-1 AND f = 1.5F AND i = 3. | true
            l > -9223372036854775808 and i / 2 = 1                             | true
            t = 'it''s' AND s LIKE 'a!_%' ESCAPE '!'                           | true
            s = 3 OR s <> 3 OR i = '3' OR s > t                                | false
            NOT (s = 3)                                                        | true
            NOT (missing = 3) OR NOT (i / 0 = 1) OR NOT missing                | false
            S IS NULL                                                          | true
            """)
    void itFollowsTheSpecification(String text, boolean expected) throws InvalidSelectorException {
        assertThat(JmsSelectors.parse(text).selects(FIELDS)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            i =                      | 4
            i % 2 = 1                | 3
            i != 2                   | 3
            s = 'open                | 5
            s < 'b'                  | 5
            i + 1                    | 1
            i IN (1)                 | 7
            s = NULL                 | 5
            s LIKE 'a' ESCAPE '!!'   | 19
            s LIKE 'a!' ESCAPE '!'   | 8
            i = 9223372036854775808  | 5
            XPATH '/a'               | 7
            (yes                     | 5
            """)
    void aMistakeIsRefusedWithItsPosition(String text, int position) {
        assertThatThrownBy(() -> JmsSelectors.parse(text))
                .isInstanceOf(InvalidSelectorException.class)
                .hasMessageContaining("position " + position + ":");
    }

    @Test
    void lengthIsFreeButNestingIsNot() throws InvalidSelectorException {
        assertThat(JmsSelectors.parse("s = 'x' OR ".repeat(20_000) + "i" + " + 1".repeat(20_000) + " = 20003")
                        .selects(FIELDS))
                .isTrue();
        assertThat(JmsSelectors.parse("s LIKE '" + "%a".repeat(50) + "b'").selects(Map.of("s", "a".repeat(5_000))))
                .isFalse();
        for (String opening : List.of("(", "NOT ", "-")) {
            assertThatThrownBy(() -> JmsSelectors.parse(opening.repeat(20_000) + "i"))
                    .hasMessageContaining("nested");
        }
    }

    private String condition(int depth) {
        return switch (random.nextInt(depth == 0 ? 7 : 12)) {
            case 0 -> number(2) + any(" = ", " <> ", " < ", " <= ", " > ", " >= ") + number(2);
            case 1 -> number(1) + any(" ", " NOT ") + "BETWEEN " + any("1", "-8", "2.5") + " AND " + any("3", "2", "9");
            case 2 -> any("s", "t", "missing") + any(" ", " NOT ") + "IN ('x', " + any("'a_b'", "'it''s'") + ")";
            case 3 ->
                any("s", "t", "missing") + any(" ", " NOT ") + "LIKE '" + any("%", "a", "_", "i")
                        + any("%", "_", "t", "") + any("b", "%s", "_", "%") + "'";
            case 4 -> any("i", "s", "missing") + any(" IS NULL", " IS NOT NULL");
            case 5 -> any("s", "t") + any(" = ", " <> ") + any("'a_b'", "t");
            case 6 -> any("yes", "no", "TRUE", "false", "yes = no");
            case 7 -> "NOT (" + condition(depth - 1) + ")";
            case 8 -> "(" + condition(depth - 1) + ")";
            default -> condition(depth - 1) + any(" AND ", " or ") + condition(depth - 1);
        };
    }

    private String number(int depth) {
        return depth == 0 || random.nextBoolean()
                ? any("i", "l", "d", "3", "2.5", "-i")
                : any("(%s + %s)", "%s - %s", "%s * %s").formatted(number(depth - 1), number(depth - 1));
    }

    private String any(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static final class Oracle implements Filterable {
        @Override
        public <T> T getBodyAs(Class<T> type) {
            return null;
        }

        @Override
        public Object getProperty(SimpleString name) {
            return FIELDS.get(name.toString());
        }

        @Override
        public Object getLocalConnectionId() {
            return null;
        }
    }
}
