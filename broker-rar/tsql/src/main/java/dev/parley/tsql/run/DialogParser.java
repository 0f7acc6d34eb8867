package dev.parley.tsql.run;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.object.Contract;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.message.DialogFacts;
import dev.parley.engine.request.NewDialog;
import dev.parley.tsql.expression.Variable;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.syntax.Tokens;
import dev.parley.tsql.value.Value;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Reads BEGIN DIALOG, from the word after those two. */
final class DialogParser {

    private static final String DIALOG = "RELATED_CONVERSATION";
    private static final String GROUP = "RELATED_CONVERSATION_GROUP";
    private static final String LIFETIME = "LIFETIME";
    private static final String ENCRYPTION = "ENCRYPTION";
    private static final String INSTANCE = "broker instance";

    private final ParsingState parsing;
    private final Tokens tokens;
    private final Map<String, RequiredValue> options = new HashMap<>();

    DialogParser(ParsingState parsing) {
        this.parsing = parsing;
        tokens = parsing.tokens;
    }

    ActionStatement.Effect statement() {
        tokens.take("CONVERSATION");
        Variable handle = parsing.variables.scalar(tokens);
        tokens.expect("FROM SERVICE");
        RequiredValue from = RequiredValue.name(parsing, ErrorNumber.SERVICE_NULL, "FROM SERVICE");
        tokens.expect("TO SERVICE");
        RequiredValue to = RequiredValue.name(parsing, ErrorNumber.SERVICE_NULL, "TO SERVICE");
        if (tokens.take(",")) {
            options.put(INSTANCE, RequiredValue.value(parsing, BrokerException.INVALID_ARGUMENT, INSTANCE));
        }
        RequiredValue contract = tokens.take("ON CONTRACT")
                ? RequiredValue.name(parsing, ErrorNumber.CONTRACT_NULL, "contract")
                : RequiredValue.of(Contract.DEFAULT_NAME);
        if (tokens.take("WITH")) {
            do {
                option();
            } while (tokens.take(",") || tokens.peek().isAny(DIALOG, GROUP, LIFETIME, ENCRYPTION));
        }
        return session -> {
            NewDialog dialog = new NewDialog(
                    from.in(session).text(),
                    to.in(session).text(),
                    given(INSTANCE, session).map(Value::text).orElse(null),
                    contract.in(session).text(),
                    given(DIALOG, session).map(Value::uuid).orElse(null),
                    given(GROUP, session).map(Value::uuid).orElse(null),
                    given(LIFETIME, session)
                            .map(seconds -> Duration.ofSeconds(seconds.whole()))
                            .orElse(null),
                    given(ENCRYPTION, session)
                            .map(value -> value.text().equals("ON"))
                            .orElse(true));
            session.transactions().perform(statements -> {
                DialogFacts begun = statements.beginDialog(dialog);
                session.dialogs().add(begun);
                handle.set(Value.of(begun.handle()));
            });
        };
    }

    private void option() {
        ScriptPosition at = tokens.at();
        String name = tokens.oneOf(DIALOG, GROUP, LIFETIME, ENCRYPTION);
        tokens.expect("=");
        RequiredValue value = switch (name) {
            case DIALOG -> RequiredValue.value(parsing, ErrorNumber.HANDLE_NULL, name);
            case GROUP -> RequiredValue.value(parsing, ErrorNumber.GROUP_NULL, name);
            case LIFETIME -> RequiredValue.value(parsing, ErrorNumber.LIFETIME_NULL, name);

            default -> RequiredValue.of(tokens.oneOf("ON", "OFF"));
        };
        if (options.put(name, value) != null) {
            throw at.error(SqlErrorNumber.SYNTAX, name + " is given twice. Keep one.");
        }
    }

    private Optional<Value> given(String option, ScriptSession session) {
        return Optional.ofNullable(options.get(option)).map(argument -> argument.in(session));
    }
}
