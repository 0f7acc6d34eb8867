package dev.parley.tsql;

import dev.parley.Validation;
import dev.parley.engine.catalog.SentBy;
import dev.parley.tsql.grammar.TsqlParser.AlterQueueContext;
import dev.parley.tsql.grammar.TsqlParser.CreateContractContext;
import dev.parley.tsql.grammar.TsqlParser.CreateMessageTypeContext;
import dev.parley.tsql.grammar.TsqlParser.CreateQueueContext;
import dev.parley.tsql.grammar.TsqlParser.CreateSchemaCollectionContext;
import dev.parley.tsql.grammar.TsqlParser.CreateServiceContext;
import dev.parley.tsql.grammar.TsqlParser.StatementContext;
import dev.parley.tsql.grammar.TsqlParser.ValidationContext;
import java.util.Locale;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.ParseTree;

/** Turns the parse tree of a statement into the statement. */
final class Statements {

    private Statements() {}

    static Definition of(StatementContext statement) {
        Position at = Position.of(statement.getStart());
        ParseTree body = statement.getChild(1);
        if (body instanceof CreateSchemaCollectionContext create) {
            return new SchemaCollectionDefinition(
                    at,
                    Names.qualified(create.qualifiedName()).name(),
                    Names.string(create.STRING().getSymbol()));
        }
        if (body instanceof CreateMessageTypeContext create) {
            return messageType(at, create);
        }
        if (body instanceof CreateContractContext create) {
            return contract(at, create);
        }
        if (body instanceof CreateServiceContext create) {
            return service(at, create);
        }
        if (body instanceof CreateQueueContext create) {
            return new QueueDefinition(
                    at, true, Names.qualified(create.qualifiedName()), QueueClause.read(create.queueOptions()));
        }
        AlterQueueContext alter = statement.alterQueue();
        return new QueueDefinition(
                at, false, Names.qualified(alter.qualifiedName()), QueueClause.read(alter.queueOptions()));
    }

    static String keyword(Token token) {
        return token.getText().toUpperCase(Locale.ROOT);
    }

    private static Definition messageType(Position at, CreateMessageTypeContext create) {
        String name = Names.plain(create.name()).name();
        ValidationContext validation = create.validation();
        if (validation == null) {
            return new MessageTypeDefinition(at, name, null, null);
        }
        return new MessageTypeDefinition(
                at,
                name,
                Validation.valueOf(keyword(validation.getStart())),
                validation.qualifiedName() == null ? null : Names.qualified(validation.qualifiedName()));
    }

    private static Definition contract(Position at, CreateContractContext create) {
        return new ContractDefinition(
                at,
                Names.plain(create.name()).name(),
                create.usage().stream()
                        .map(usage -> new ContractDefinition.Line(
                                Names.plain(usage.name()), SentBy.valueOf(keyword(usage.side))))
                        .toList());
    }

    private static Definition service(Position at, CreateServiceContext create) {
        return new ServiceDefinition(
                at,
                Names.plain(create.name(0)).name(),
                Names.qualified(create.qualifiedName()),
                create.contracts.stream().map(Names::plain).toList());
    }
}
