package dev.parley.tsql.run;

import dev.parley.BrokerException;
import dev.parley.DialogError;
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.model.Content;
import dev.parley.engine.request.Ending;
import dev.parley.tsql.query.Expression;
import dev.parley.tsql.syntax.Tokens;
import dev.parley.tsql.value.Bodies;
import dev.parley.tsql.value.SqlType;
import dev.parley.tsql.value.Value;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the statements on dialogs and groups. */
final class ConversationParser {

    static final int NULL_HANDLE = 8418;
    static final int NULL_GROUP = 8420;

    private final Parsing parsing;
    private final Tokens tokens;

    ConversationParser(Parsing parsing) {
        this.parsing = parsing;
        tokens = parsing.tokens;
    }

    Action.@Nullable Effect statement() {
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

    private Action.Effect send() {
        tokens.expect("ON CONVERSATION");
        List<Argument> handles =
                tokens.is("(") ? tokens.parenthesized(() -> tokens.list(this::handle)) : List.of(handle());
        Argument type = tokens.take("MESSAGE TYPE")
                ? Argument.name(parsing, 8428, "message type")
                : Argument.of(MessageType.DEFAULT.name());
        Argument body = tokens.is("(")
                ? new Argument(parsing.expressions().value(), 8433, "message body")
                : Argument.of(new byte[0]);
        return session -> {
            List<UUID> dialogs =
                    handles.stream().map(handle -> handle.in(session).uuid()).toList();
            String name = type.in(session).text();
            Content content = Bodies.contentOf(body.in(session));
            session.transactions().perform(statements -> statements.send(dialogs, name, content));
        };
    }

    private Action.Effect end() {
        Argument handle = handle();
        Function<Session, Ending> ending = ending();
        return session -> {
            UUID dialog = handle.in(session).uuid();
            Ending how = ending.apply(session);
            session.transactions().perform(statements -> statements.end(dialog, how));
        };
    }

    private Function<Session, Ending> ending() {
        if (tokens.take("WITH CLEANUP")) {
            return session -> new Ending.WithCleanup();
        }
        if (!tokens.is("WITH")) {
            return session -> new Ending.Plain();
        }
        Function<Session, DialogError> error = error();
        return error.andThen(given -> Ending.withError(given.code(), given.description()));
    }

    private Function<Session, DialogError> error() {
        tokens.expect("WITH ERROR =");
        Argument code = Argument.value(parsing, 8419, "error code");
        tokens.take(",");
        if (!tokens.take("DESCRIPTION =")) {
            throw tokens.at().error(8422, "WITH ERROR needs a DESCRIPTION = 'text' too.");
        }
        Argument description = Argument.value(parsing, 8419, "error's description");
        return session -> new DialogError(
                code.in(session).integer(),
                Bodies.intact(description.in(session), description.noun()).text());
    }

    private Action.Effect move() {
        Argument handle = handle();
        tokens.expect("TO");
        Argument group = group();
        return session -> {
            UUID dialog = handle.in(session).uuid();
            UUID destination = group.in(session).uuid();
            session.transactions().perform(statements -> statements.move(dialog, destination));
        };
    }

    private Action.Effect timer() {
        tokens.expect("TIMER");
        Argument handle = tokens.parenthesized(this::handle);
        tokens.expect("TIMEOUT =");
        Argument seconds = Argument.value(parsing, BrokerException.INVALID_ARGUMENT, "TIMEOUT");
        return session -> {
            UUID dialog = handle.in(session).uuid();
            Duration timeout = Duration.ofSeconds(seconds.in(session).integer());
            session.transactions().perform(statements -> statements.setTimer(dialog, timeout));
        };
    }

    private Action.Effect groupState() {
        Argument group = tokens.parenthesized(this::group);
        tokens.expect("=");
        Expression state = parsing.expressions().value();
        return session -> {
            UUID id = group.in(session).uuid();
            Value value = Bodies.intact(state.in(session.scope()).as(SqlType.Kind.VARBINARY), "group state");
            session.transactions()
                    .perform(statements -> statements.setGroupState(id, value.isNull() ? null : value.bytes()));
        };
    }

    private Action.Effect repair() {
        Argument group = group();
        return switch (tokens.oneOf("RETRY", "SKIP", "END")) {
            case "RETRY" ->
                session -> session.transactions()
                        .repair(repairs -> repairs.retry(group.in(session).uuid()));
            case "SKIP" -> skipParked(group, parkedMessage());
            default -> endParked(group, parkedMessage(), error());
        };
    }

    private Argument parkedMessage() {
        tokens.oneOf("MESSAGE");
        return Argument.value(parsing, BrokerException.INVALID_ARGUMENT, "parked message's id");
    }

    private static Action.Effect skipParked(Argument group, Argument message) {
        return session -> session.transactions()
                .repair(repairs -> repairs.skip(
                        group.in(session).uuid(), message.in(session).uuid()));
    }

    private static Action.Effect endParked(Argument group, Argument message, Function<Session, DialogError> error) {
        return session -> {
            DialogError given = error.apply(session);
            session.transactions()
                    .repair(repairs -> repairs.endDialog(
                            group.in(session).uuid(), message.in(session).uuid(), given.code(), given.description()));
        };
    }

    private Action.Effect discard() {
        Argument message = Argument.value(parsing, BrokerException.INVALID_ARGUMENT, "skipped message's id");
        return session -> session.transactions().repair(repairs -> {
            Value id = message.in(session);
            if (!repairs.discardSkipped(id.uuid())) {
                throw new BrokerException(
                        15151, "There is no skipped message " + id + ". See parley.skipped_messages.");
            }
        });
    }

    private Argument handle() {
        return Argument.value(parsing, NULL_HANDLE, "conversation handle");
    }

    private Argument group() {
        return Argument.value(parsing, NULL_GROUP, "conversation group id");
    }
}
