package dev.parley.tsql;

import dev.parley.engine.catalog.Bounds;
import dev.parley.tsql.grammar.TsqlLexer;
import dev.parley.tsql.grammar.TsqlParser.ActivationOptionContext;
import dev.parley.tsql.grammar.TsqlParser.QueueOptionContext;
import dev.parley.tsql.grammar.TsqlParser.QueueOptionsContext;
import java.util.HashMap;
import java.util.Map;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Reads the WITH clause of CREATE QUEUE or ALTER QUEUE into the options of a {@link QueueDefinition}. */
final class QueueClause {

    private final Map<String, String> options = new HashMap<>();

    private QueueClause() {}

    static Map<String, String> read(@Nullable QueueOptionsContext with) {
        QueueClause clause = new QueueClause();
        if (with != null) {
            with.queueOption().forEach(clause::queueOption);
        }
        return Map.copyOf(clause.options);
    }

    private void queueOption(QueueOptionContext option) {
        if (option.DROP() != null) {
            QueueDefinition.NO_ACTIVATION.forEach((name, value) -> put(option, name, value));
        } else if (option.ACTIVATION() != null) {
            option.activationOption().forEach(this::activationOption);
        } else {
            put(
                    option,
                    Statements.keyword(option.getStart()),
                    Statements.keyword(option.onOff().getStart()));
        }
    }

    private void activationOption(ActivationOptionContext option) {
        Token value = option.getStop();
        switch (option.getStart().getType()) {
            case TsqlLexer.STATUS -> put(option, QueueDefinition.ACTIVATION, Statements.keyword(value));
            case TsqlLexer.MAX_QUEUE_READERS -> {
                int readers = Position.of(value).get(() -> Bounds.maxReaders(value.getText()));
                put(option, QueueDefinition.MAX_READERS, String.valueOf(readers));
            }
            case TsqlLexer.PROCEDURE_NAME ->
                put(
                        option,
                        QueueDefinition.PROCEDURE,
                        Names.qualified(option.qualifiedName()).name().toString());
            default -> put(option, QueueDefinition.EXECUTE_AS, user(value));
        }
    }

    private static String user(Token user) {
        return user.getType() == TsqlLexer.STRING
                ? "'"
                        + Position.of(user)
                                .get(() -> Bounds.name(Names.string(user)))
                                .replace("'", "''") + "'"
                : Statements.keyword(user);
    }

    private void put(ParserRuleContext option, String name, String value) {
        if (options.put(name, value) != null) {
            throw Position.of(option.getStart()).error(Position.SYNTAX, name + " is given twice. Keep one.");
        }
    }
}
