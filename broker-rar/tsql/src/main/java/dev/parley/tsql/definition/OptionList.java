package dev.parley.tsql.definition;

import dev.parley.BrokerException;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.syntax.Token;
import dev.parley.tsql.syntax.Tokens;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads a list of options, which come in any order and at most once each. */
public class OptionList {

    final Tokens tokens;
    private final Map<String, String> values = new HashMap<>();

    public OptionList(Tokens tokens) {
        this.tokens = tokens;
    }

    /** What has been read. */
    public final Map<String, String> values() {
        return Map.copyOf(values);
    }

    public final void clause(Consumer<String> option, String... names) {
        tokens.expect("(");
        each(option, names);
        tokens.expect(")");
    }

    /**
     * Reads options for as long as they come. Commas are optional, since some of Microsoft's examples leave them out.
     */
    public final void each(Consumer<String> option, String... names) {
        do {
            option.accept(tokens.oneOf(names));
        } while (tokens.take(",") || Stream.of(names).anyMatch(tokens::is));
    }

    public final void put(String name, Supplier<String> value) {
        ScriptPosition at = tokens.peek(-1).at();
        if (values.put(name, value.get()) != null) {
            throw at.error(SqlErrorNumber.SYNTAX, name + " is given twice. Keep one.");
        }
    }

    public final String assigned(Supplier<String> value) {
        tokens.expect("=");
        return tokens.at().get(value);
    }

    public final String onOff() {
        return assigned(() -> tokens.oneOf("OFF", "ON"));
    }

    public final String number() {
        return (tokens.is("-") ? tokens.next().text() : "")
                + tokens.expect(Token.Kind.NUMBER, "a number").text();
    }

    public final String whole(String option) {
        String number = number();
        try {
            return String.valueOf(Integer.parseInt(number));
        } catch (NumberFormatException e) {
            throw new BrokerException(
                    BrokerException.INVALID_ARGUMENT,
                    option + " is " + number + ". Give a whole number that fits an int.",
                    e);
        }
    }
}
