package dev.parley.tsql.run;

import dev.parley.BrokerException;
import dev.parley.engine.poison.RollbackCause;
import dev.parley.tsql.expression.Expression;
import dev.parley.tsql.expression.MessagePlaceholders;
import dev.parley.tsql.syntax.ScriptError;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.syntax.Token;
import dev.parley.tsql.syntax.Tokens;
import dev.parley.tsql.value.Value;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the statements on transactions, messages to the user, errors and time. */
final class SessionParser {

    private static final int FIRST_USER_ERROR = 50_000;
    private static final int HIGHEST_REMARK = 10;

    private final ParsingState parsing;
    private final Tokens tokens;

    SessionParser(ParsingState parsing) {
        this.parsing = parsing;
        tokens = parsing.tokens;
    }

    ActionStatement.@Nullable Effect statement() {
        ScriptPosition at = tokens.at();
        String verb = tokens.takeAny("BEGIN", "COMMIT", "ROLLBACK", "SAVE", "PRINT", "THROW", "RAISERROR", "WAITFOR")
                .orElse("");
        return switch (verb) {
            case "" -> null;
            case "PRINT" -> print();
            case "THROW" ->
                tokens.isBetweenStatements() ? session -> session.runner().rethrow() : raise(at);
            case "RAISERROR" -> raiseError(at);
            case "WAITFOR" -> pause();
            default -> transaction(verb);
        };
    }

    private ActionStatement.Effect transaction(String verb) {
        if (verb.equals("BEGIN")) {
            tokens.take("DISTRIBUTED");
        }
        boolean named = tokens.takeAny("TRANSACTION", "TRAN", "WORK").isPresent()
                && (tokens.isOptionalName() || tokens.is(Token.Kind.VARIABLE));
        if (verb.equals("SAVE") && !named) {
            throw tokens.expected("the savepoint's name");
        }
        RequiredValue name = named
                ? RequiredValue.name(parsing, BrokerException.INVALID_ARGUMENT, "transaction's name")
                : RequiredValue.of("");
        return switch (verb) {
            case "BEGIN" ->
                session -> session.transactions().begin(name.in(session).text());
            case "COMMIT" -> session -> session.transactions().commit();
            case "SAVE" ->
                session -> session.transactions().save(name.in(session).text());
            default -> rollback(name, tokens.peek(-1).at());
        };
    }

    private static ActionStatement.Effect rollback(RequiredValue name, ScriptPosition at) {
        return session -> session.transactions()
                .rollBack(
                        name.in(session).text(),
                        RollbackCause.of("ROLLBACK at " + at.file() + ":" + at.line()
                                + Optional.ofNullable(session.status().caught())
                                        .map(error -> ", after Msg " + error.errorNumber() + ": " + error.text())
                                        .orElse("")));
    }

    private ActionStatement.Effect print() {
        Expression text = parsing.expressions().value();
        return session -> {
            Value value = text.in(session.scope());
            session.output().print(value.isNull() ? "" : value.kind().isBinary() ? value.toString() : value.text());
        };
    }

    private ActionStatement.Effect raise(ScriptPosition at) {
        RequiredValue number = RequiredValue.value(parsing, SqlErrorNumber.BAD_THROW_NUMBER, "error number");
        tokens.expect(",");
        Expression message = parsing.expressions().value();
        tokens.expect(",");
        RequiredValue state = RequiredValue.value(parsing, BrokerException.INVALID_ARGUMENT, "state");
        return session -> {
            int given = number.in(session).integer();
            if (given < FIRST_USER_ERROR) {
                throw new BrokerException(
                        SqlErrorNumber.BAD_THROW_NUMBER,
                        "THROW takes an error number of 50000 or more, not " + given + ".");
            }
            Value text = message.in(session.scope());
            throw new ScriptError(
                    at,
                    new BrokerException(given, text.isNull() ? "" : text.text()),
                    ScriptError.USUAL_SEVERITY,
                    state.in(session).integer());
        };
    }

    private ActionStatement.Effect raiseError(ScriptPosition at) {
        List<Expression> arguments = tokens.parenthesized(
                () -> tokens.list(() -> parsing.expressions().value()));
        if (arguments.size() < 3) {
            throw at.error(SqlErrorNumber.SYNTAX, "RAISERROR takes a text, a severity and a state.");
        }
        if (tokens.take("WITH")) {
            tokens.list(() -> tokens.oneOf("NOWAIT", "LOG", "SETERROR"));
        }
        return session -> {
            List<Value> values = arguments.stream()
                    .map(argument -> argument.in(session.scope()))
                    .toList();
            Value message = values.get(0);
            String text =
                    message.isNull() ? "" : MessagePlaceholders.of(message.text(), values.subList(3, values.size()));
            int severity = values.get(1).isNull() ? 0 : values.get(1).integer();
            if (severity > HIGHEST_REMARK) {
                int number = message.kind().isWhole() && !message.isNull() ? message.integer() : FIRST_USER_ERROR;
                throw session.runner()
                        .raised(new ScriptError(
                                at,
                                new BrokerException(number, text),
                                severity,
                                values.get(2).isNull() ? 1 : values.get(2).integer()));
            }
            session.output().print(text);
        };
    }

    private ActionStatement.Effect pause() {
        boolean delay = tokens.oneOf("DELAY", "TIME").equals("DELAY");
        RequiredValue time = RequiredValue.value(parsing, BrokerException.INVALID_ARGUMENT, "time to wait");
        return session -> {
            LocalTime from = delay ? LocalTime.MIDNIGHT : LocalTime.ofInstant(session.now(), ZoneId.systemDefault());
            Duration length = Duration.between(from, time.in(session).dateTime().toLocalTime());
            session.transactions()
                    .pause(() -> session.waiting().pause(length.isNegative() ? length.plusDays(1) : length));
        };
    }
}
