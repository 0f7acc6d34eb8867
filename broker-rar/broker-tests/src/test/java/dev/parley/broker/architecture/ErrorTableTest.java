package dev.parley.broker.architecture;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerException;
import dev.parley.broker.architecture.MainCode.Source;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.tsql.syntax.SqlErrorNumber;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Holds the manual's table of errors and the error numbers in the source to each other. */
class ErrorTableTest {

    /** The first number that belongs to applications. It is the default of {@code RAISERROR} and of an operator's Error. */
    private static final int APPLICATION_ERROR = 50_000;

    private static final List<Source> SOURCES = MainCode.sources();

    /** By names such as {@code ErrorNumber.TOO_LARGE}. */
    private static final Map<String, Integer> CONSTANTS = new HashMap<>();

    /** The number of each row. The code of an Error message from the broker is negative. */
    private static List<Integer> rows;

    @BeforeAll
    static void read() throws IOException, IllegalAccessException {
        rows = find("(?m)^\\| (-?\\d+) \\|", Files.readString(Path.of("../../docs/reference/errors.md")))
                .map(Integer::valueOf)
                .toList();
        for (Class<?> type : List.of(BrokerException.class, ErrorNumber.class, SqlErrorNumber.class)) {
            for (Field constant : type.getFields()) {
                CONSTANTS.put(type.getSimpleName() + "." + constant.getName(), constant.getInt(null));
            }
        }
    }

    @Test
    void everyNumberHasOneNameAndOneRow() {
        assertThat(CONSTANTS.values()).doesNotHaveDuplicates();
        assertThat(rows).doesNotHaveDuplicates();
    }

    @Test
    void everyConstantIsInTheTable() {
        assertThat(CONSTANTS.entrySet())
                .filteredOn(constant -> !rows.contains(constant.getValue()) && !rows.contains(-constant.getValue()))
                .as("constants that errors.md lacks")
                .isEmpty();
    }

    @Test
    void everyConstantThatIsSentNegatedHasANegativeRow() {
        List<Integer> negated = inSources("-(ErrorNumber\\.\\w+)")
                .map(name -> -CONSTANTS.get(name))
                .toList();

        assertThat(negated).isNotEmpty().isSubsetOf(rows);
    }

    @Test
    void everyNumberInAStatusIsInTheTable() {
        assertThat(numbersInStatuses()).isNotEmpty().isSubsetOf(rows);
    }

    @Test
    void everyRowHasANumberThatTheCodeUses() {
        Set<Integer> constants = inSources("\\b((?:BrokerException|ErrorNumber|SqlErrorNumber)\\.[A-Z][A-Z_]+)\\b")
                .map(CONSTANTS::get)
                .collect(toSet());
        Set<Integer> statuses = numbersInStatuses();

        assertThat(rows)
                .filteredOn(row ->
                        !constants.contains(Math.abs(row)) && !statuses.contains(row) && row != APPLICATION_ERROR)
                .as("rows of errors.md that no error has")
                .isEmpty();
    }

    /** A transmission status is only text, and gives its number in brackets. */
    private static Set<Integer> numbersInStatuses() {
        return inSources("\"[^\"\\n]* \\((\\d{4,5})\\)\\.")
                .map(Integer::valueOf)
                .collect(toSet());
    }

    private static Stream<String> inSources(String pattern) {
        return SOURCES.stream().flatMap(source -> find(pattern, source.text()));
    }

    private static Stream<String> find(String pattern, String text) {
        return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1));
    }
}
