package dev.parley.jms.selector;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.engine.selector.Selector;
import dev.parley.testing.FuzzTarget;
import jakarta.jms.InvalidSelectorException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

class SelectorFuzzTest extends FuzzTarget {

    private static final Map<String, Object> FIELDS = Map.of(
            "s", "a_b😀", "i", Integer.MIN_VALUE, "j", Long.MAX_VALUE, "d", Double.NaN, "f", 0f, "b", true, "y", (byte)
                    0);

    @Override
    protected List<byte[]> seeds() {
        return Stream.of(
                        "s LIKE 'a!_%' ESCAPE '!' AND NOT (i BETWEEN -1 AND 0x7F OR b = FALSE)",
                        "s NOT IN ('a', 'it''s') OR missing IS NOT NULL",
                        "-i / y * 017 + j - 9223372036854775807L >= 1.5e3f OR d <> .5D")
                .map(text -> text.getBytes(UTF_8))
                .toList();
    }

    @Override
    protected boolean accepts(byte[] input) throws InvalidSelectorException {
        String text = new String(input, UTF_8);
        Selector selector;
        try {
            selector = JmsSelectors.parse(text);
        } catch (InvalidSelectorException refusal) {
            assertThat(refusal).hasMessageContaining("at position");
            return false;
        }
        assertThat(JmsSelectors.parse(selector.text()).selects(FIELDS)).isEqualTo(selector.selects(FIELDS));
        return true;
    }

    /** Jazzer's hooks add about 15 KB for each sign that is read. */
    @Override
    protected long allowance(int length) {
        return super.allowance(length) + (isInstrumented() ? 50_000L * length : 0);
    }
}
