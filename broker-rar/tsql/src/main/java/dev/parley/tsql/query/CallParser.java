package dev.parley.tsql.query;

import dev.parley.BrokerException;
import dev.parley.tsql.expression.Aggregate;
import dev.parley.tsql.expression.Expression;
import dev.parley.tsql.expression.Functions;
import dev.parley.tsql.expression.Scope;
import dev.parley.tsql.syntax.Batch;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.syntax.Token;
import dev.parley.tsql.syntax.TokenizedBatch;
import dev.parley.tsql.syntax.Tokens;
import dev.parley.tsql.value.SqlConversions;
import dev.parley.tsql.value.SqlType;
import dev.parley.tsql.value.Value;
import dev.parley.tsql.value.XmlPath;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads calls of functions, among them those that have a syntax of their own or evaluate only some arguments. */
final class CallParser {

    private static final int CAST_LENGTH = 30;
    private static final Expression ZERO = new Expression.Constant(Value.of(0));

    private final ExpressionParser parser;
    private final Tokens tokens;

    CallParser(ExpressionParser parser) {
        this.parser = parser;
        tokens = parser.tokens();
    }

    /** Reads a function that takes no parentheses, such as {@code @@ROWCOUNT}. */
    Expression bare() {
        return Functions.call(tokens.next(), List::of);
    }

    Expression call() {
        Token name = tokens.next();
        Expression call = tokens.parenthesized(() -> arguments(name));
        if (tokens.is("OVER") || tokens.is("WITHIN GROUP")) {
            throw tokens.at().error(SqlErrorNumber.NOT_SUPPORTED, "Window functions are not supported.");
        }
        return call;
    }

    /** Reads a method of the xml type. A call of a user function, as in dbo.f(), looks the same and is refused here. */
    Expression method(Expression xml) {
        Token name = tokens.next();
        if (!name.isAny("VALUE", "EXIST")) {
            throw name.at()
                    .error(
                            SqlErrorNumber.NOT_SUPPORTED,
                            name.text()
                                    + "() is not supported. Parley has no user functions, and of the xml methods only value() and exist().");
        }
        tokens.expect("(");
        XmlPath path = new XmlPath(tokens.string(), parser.namespaces());
        SqlType type = name.isAny("VALUE") ? quotedType() : null;
        tokens.expect(")");
        return scope -> {
            Value value = xml.in(scope).as(SqlType.Kind.XML);
            if (value.isNull()) {
                return Value.NULL;
            }
            Optional<String> found = path.first(value.text());
            return type == null
                    ? Value.of(found.isPresent())
                    : Value.of(found).afterLoss(value.lossy()).as(type);
        };
    }

    private SqlType quotedType() {
        tokens.expect(",");
        ScriptPosition at = tokens.at();
        return SqlType.parse(
                new Tokens(
                        TokenizedBatch.of(new Batch(at.file(), at.line(), tokens.string(), 1, tokens.surroundings()))),
                1);
    }

    private Expression arguments(Token name) {
        if (Aggregate.NAMES.contains(name.key())) {
            return parser.references().add(() -> aggregate(name.key()));
        }
        return switch (name.key()) {
            case "CAST", "CONVERT" -> conversion(name);
            case "TRY_CAST", "TRY_CONVERT" -> orNull(conversion(name));
            case "IIF" -> iif(parser.condition(), afterComma(), afterComma());
            case "ISNULL" -> isNull(parser.value(), afterComma());
            case "COALESCE" -> coalesce(tokens.list(parser::value));
            case "DATEADD", "DATEDIFF", "DATEDIFF_BIG", "DATEPART" -> Functions.call(name, this::datePartFirst);
            default -> Functions.call(name, () -> tokens.is(")") ? List.of() : tokens.list(parser::value));
        };
    }

    private Aggregate aggregate(String name) {
        boolean distinct = tokens.takeAny("DISTINCT", "ALL").equals(Optional.of("DISTINCT"));
        Expression argument = name.startsWith("COUNT") && tokens.take("*") ? ZERO : parser.value();
        return new Aggregate(
                name, distinct, name.equals("STRING_AGG") ? List.of(argument, afterComma()) : List.of(argument));
    }

    private List<Expression> datePartFirst() {
        List<Expression> arguments = new ArrayList<>(List.of(new Expression.Constant(Value.of(tokens.name()))));
        tokens.expect(",");
        arguments.addAll(tokens.list(parser::value));
        return arguments;
    }

    private Expression conversion(Token name) {
        if (name.key().endsWith("CAST")) {
            Expression value = parser.value();
            tokens.expect("AS");
            return new Conversion(value, SqlType.parse(tokens, CAST_LENGTH), ZERO);
        }
        SqlType type = SqlType.parse(tokens, CAST_LENGTH);
        return new Conversion(afterComma(), type, tokens.is(",") ? afterComma() : ZERO);
    }

    private record Conversion(Expression value, SqlType type, Expression style) implements Expression {
        @Override
        public Value in(Scope scope) {
            return of(value.in(scope), scope);
        }

        Value of(Value given, Scope scope) {
            Value number = style.in(scope);
            return number.isNull()
                    ? number.as(type)
                    : SqlConversions.convert(given, type.castFrom(given), number.integer());
        }
    }

    /** TRY_CAST and TRY_CONVERT. A failed conversion gives NULL, but an error in its argument is still thrown. */
    private static Expression orNull(Expression call) {
        Conversion conversion = (Conversion) call;
        return scope -> {
            Value given = conversion.value().in(scope);
            try {
                return conversion.of(given, scope);
            } catch (BrokerException e) {
                if (e.errorNumber() == SqlErrorNumber.NOT_SUPPORTED) {
                    throw e;
                }
                return Value.NULL.as(conversion.type());
            }
        };
    }

    private Expression afterComma() {
        tokens.expect(",");
        return parser.value();
    }

    private static Expression iif(Expression condition, Expression then, Expression otherwise) {
        return scope -> (condition.in(scope).isTrue() ? then : otherwise).in(scope);
    }

    private static Expression isNull(Expression first, Expression second) {
        return scope -> {
            Value value = first.in(scope);
            if (!value.isNull()) {
                return value;
            }
            return value.kind() == SqlType.Kind.NULL
                    ? second.in(scope)
                    : second.in(scope).as(value.type());
        };
    }

    private static Expression coalesce(List<Expression> choices) {
        return scope -> choices.stream()
                .map(choice -> choice.in(scope))
                .filter(value -> !value.isNull())
                .findFirst()
                .orElse(Value.NULL);
    }
}
