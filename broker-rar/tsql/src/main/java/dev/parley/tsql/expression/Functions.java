package dev.parley.tsql.expression;

import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.syntax.Token;
import dev.parley.tsql.value.Value;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The built-in functions, by name. Each family is a switch, so that a script loads only those that it calls. */
public final class Functions {

    /**
     * A function.
     *
     * @param strict whether a NULL argument makes the result NULL
     */
    record Definition(int fewest, int most, boolean strict, Body body) {}

    interface Body {
        /** The result, as {@link Value#of(Object)} takes it. */
        @Nullable
        Object of(Arguments arguments);
    }

    record Arguments(SessionEnvironment session, List<Value> all) {

        Value get(int index) {
            return all.get(index);
        }

        String text(int index) {
            return get(index).text();
        }

        int integer(int index) {
            return get(index).integer();
        }

        boolean has(int index) {
            return index < all.size();
        }
    }

    private Functions() {}

    static Definition strict(int fewest, int most, Body body) {
        return new Definition(fewest, most, true, body);
    }

    static Definition lenient(int fewest, int most, Body body) {
        return new Definition(fewest, most, false, body);
    }

    public static Expression call(Token name, Supplier<List<Expression>> parser) {
        String key = name.text().toUpperCase(Locale.ROOT);
        Definition function = Optional.ofNullable(SessionFunctions.find(key))
                .or(() -> Optional.ofNullable(TextFunctions.find(key)))
                .or(() -> Optional.ofNullable(NumberFunctions.find(key)))
                .orElseThrow(() -> name.at()
                        .error(SqlErrorNumber.NOT_SUPPORTED, "The function " + name.text() + " is not supported."));
        List<Expression> arguments = parser.get();
        if (arguments.size() < function.fewest() || arguments.size() > function.most()) {
            throw name.at()
                    .error(SqlErrorNumber.ARGUMENT_COUNT, key + " does not take " + arguments.size() + " arguments.");
        }
        return scope -> {
            List<Value> values =
                    arguments.stream().map(argument -> argument.in(scope)).toList();
            return function.strict() && values.stream().anyMatch(Value::isNull)
                    ? Value.NULL
                    : Value.of(function.body().of(new Arguments(scope.environment(), values)))
                            .madeFrom(values);
        };
    }
}
