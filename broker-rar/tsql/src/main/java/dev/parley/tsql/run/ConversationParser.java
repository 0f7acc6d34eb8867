package dev.parley.tsql.run;

import dev.parley.BrokerException;
import dev.parley.DialogError;
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.model.Content;
import dev.parley.engine.request.Ending;
import dev.parley.tsql.expression.Expression;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.syntax.Tokens;
import dev.parley.tsql.value.BodyValues;
import dev.parley.tsql.value.SqlType;
import dev.parley.tsql.value.Value;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the statements on dialogs and groups. */
final class ConversationParser {

    private final ParsingState parsing;
    private final Tokens tokens;

    ConversationParser(ParsingState parsing) {
        this.parsing = parsing;
        tokens = parsing.tokens;
    }

    ActionStatement.@Nullable Effect statement() {
        if (tokens.is("RECEIVE") || tokens.is("GET CONVERSATION") || tokens.is("WAITFOR (")) {
            return new ReceiveParser(parsing).statement();
        }
        String start = tokens.takeAny(
                        "BEGIN DIALOG",
                        "SEND",
                        "END CONVERSATION",
                        "MOVE CONVERSATION",
                        "BEGIN CONVERSATION",
                        "SET GROUP_STATE",
                        "ALTER CONVERSATION GROUP",
                        "DROP SKIPPED MESSAGE")
                .orElse("");
        return switch (start) {
            case "BEGIN DIALOG" -> new DialogParser(parsing).statement();
            case "SEND" -> send();
            case "END CONVERSATION" -> end();
            case "MOVE CONVERSATION" -> move();
            case "BEGIN CONVERSATION" -> timer();
            case "SET GROUP_STATE" -> groupState();
            case "ALTER CONVERSATION GROUP" -> repair();
            case "DROP SKIPPED MESSAGE" -> discard();
            default -> null;
        };
    }

    private ActionStatement.Effect send() {
        tokens.expect("ON CONVERSATION");
        List<RequiredValue> handles =
                tokens.is("(") ? tokens.parenthesized(() -> tokens.list(this::handle)) : List.of(handle());
        RequiredValue type = tokens.take("MESSAGE TYPE")
                ? RequiredValue.name(parsing, ErrorNumber.NO_SUCH_MESSAGE_TYPE, "message type")
                : RequiredValue.of(MessageType.DEFAULT.name());
        RequiredValue body = tokens.is("(")
                ? new RequiredValue(parsing.expressions().value(), ErrorNumber.MESSAGE_NULL, "message body")
                : RequiredValue.of(new byte[0]);
        return session -> {
            List<UUID> dialogs =
                    handles.stream().map(handle -> dialogOf(handle, session)).toList();
            String name = type.in(session).text();
            Content content = BodyValues.contentOf(body.in(session));
            session.transactions().perform(statements -> statements.send(dialogs, name, content));
        };
    }

    private ActionStatement.Effect end() {
        RequiredValue handle = handle();
        Function<ScriptSession, Ending> ending = ending();
        return session -> {
            UUID dialog = dialogOf(handle, session);
            Ending how = ending.apply(session);
            session.transactions().perform(statements -> statements.end(dialog, how));
        };
    }

    private Function<ScriptSession, Ending> ending() {
        if (tokens.take("WITH CLEANUP")) {
            return session -> new Ending.WithCleanup();
        }
        if (!tokens.is("WITH")) {
            return session -> new Ending.Plain();
        }
        Function<ScriptSession, DialogError> error = error();
        return error.andThen(given -> Ending.withError(given.code(), given.description()));
    }

    private Function<ScriptSession, DialogError> error() {
        tokens.expect("WITH ERROR =");
        RequiredValue code = RequiredValue.value(parsing, ErrorNumber.ERROR_CLAUSE_NULL, "error code");
        tokens.take(",");
        if (!tokens.take("DESCRIPTION =")) {
            throw tokens.at().error(SqlErrorNumber.DESCRIPTION_MISSING, "WITH ERROR needs a DESCRIPTION = 'text' too.");
        }
        RequiredValue description = RequiredValue.value(parsing, ErrorNumber.ERROR_CLAUSE_NULL, "error's description");
        return session -> new DialogError(
                code.in(session).integer(),
                BodyValues.intact(description.in(session), description.noun()).text());
    }

    private ActionStatement.Effect move() {
        RequiredValue handle = handle();
        tokens.expect("TO");
        RequiredValue group = group();
        return session -> {
            UUID dialog = dialogOf(handle, session);
            UUID destination = group.in(session).uuid();
            session.transactions().perform(statements -> statements.move(dialog, destination));
        };
    }

    private ActionStatement.Effect timer() {
        tokens.expect("TIMER");
        RequiredValue handle = tokens.parenthesized(this::handle);
        tokens.expect("TIMEOUT =");
        RequiredValue seconds = RequiredValue.value(parsing, BrokerException.INVALID_ARGUMENT, "TIMEOUT");
        return session -> {
            UUID dialog = dialogOf(handle, session);
            Duration timeout = Duration.ofSeconds(seconds.in(session).integer());
            session.transactions().perform(statements -> statements.setTimer(dialog, timeout));
        };
    }

    private ActionStatement.Effect groupState() {
        RequiredValue group = tokens.parenthesized(this::group);
        tokens.expect("=");
        Expression state = parsing.expressions().value();
        return session -> {
            UUID id = group.in(session).uuid();
            Value value = BodyValues.intact(state.in(session.scope()).as(SqlType.Kind.VARBINARY), "group state");
            session.transactions()
                    .perform(statements -> statements.setGroupState(id, value.isNull() ? null : value.bytes()));
        };
    }

    private ActionStatement.Effect repair() {
        RequiredValue group = group();
        return switch (tokens.oneOf("RETRY", "SKIP", "END")) {
            case "RETRY" ->
                session -> session.transactions()
                        .repair(repairs -> repairs.retry(group.in(session).uuid()));
            case "SKIP" -> skipParked(group, parkedMessage());
            default -> endParked(group, parkedMessage(), error());
        };
    }

    private RequiredValue parkedMessage() {
        tokens.oneOf("MESSAGE");
        return RequiredValue.value(parsing, BrokerException.INVALID_ARGUMENT, "parked message's id");
    }

    private static ActionStatement.Effect skipParked(RequiredValue group, RequiredValue message) {
        return session -> session.transactions()
                .repair(repairs -> repairs.skip(
                        group.in(session).uuid(), message.in(session).uuid()));
    }

    private static ActionStatement.Effect endParked(
            RequiredValue group, RequiredValue message, Function<ScriptSession, DialogError> error) {
        return session -> {
            DialogError given = error.apply(session);
            session.transactions()
                    .repair(repairs -> repairs.endDialog(
                            group.in(session).uuid(), message.in(session).uuid(), given.code(), given.description()));
        };
    }

    private ActionStatement.Effect discard() {
        RequiredValue message = RequiredValue.value(parsing, BrokerException.INVALID_ARGUMENT, "skipped message's id");
        return session -> session.transactions().repair(repairs -> {
            Value id = message.in(session);
            if (!repairs.discardSkipped(id.uuid())) {
                throw new BrokerException(
                        ErrorNumber.NOT_FOUND, "There is no skipped message " + id + ". See parley.skipped_messages.");
            }
        });
    }

    private static UUID dialogOf(RequiredValue handle, ScriptSession session) {
        return session.access().require(handle.in(session).uuid());
    }

    private RequiredValue handle() {
        return RequiredValue.value(parsing, ErrorNumber.HANDLE_NULL, "conversation handle");
    }

    private RequiredValue group() {
        return RequiredValue.value(parsing, ErrorNumber.GROUP_NULL, "conversation group id");
    }
}
