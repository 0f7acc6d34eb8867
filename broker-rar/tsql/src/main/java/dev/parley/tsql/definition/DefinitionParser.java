package dev.parley.tsql.definition;

import dev.parley.Validation;
import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.EventNotification;
import dev.parley.engine.catalog.object.Securable;
import dev.parley.engine.catalog.object.SentBy;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.syntax.Token;
import dev.parley.tsql.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads CREATE and ALTER of the broker's objects, from the word after the verb. */
public final class DefinitionParser {

    private final Tokens tokens;
    private final ScriptPosition at;
    private final boolean creates;
    private final List<CatalogChange> ownership = new ArrayList<>();

    public DefinitionParser(Tokens tokens, Token verb) {
        this.tokens = tokens;
        at = verb.at();
        creates = verb.isAny("CREATE");
    }

    /** Takes the words that name a kind of broker object, such as MESSAGE TYPE, if they come next. */
    public static Optional<String> takeNoun(Tokens tokens) {
        return tokens.takeAny(
                "MESSAGE TYPE",
                "CONTRACT",
                "QUEUE",
                "SERVICE",
                "BROKER PRIORITY",
                "EVENT NOTIFICATION",
                "XML SCHEMA COLLECTION");
    }

    /** Returns the definition, followed by a change of owner if it has an AUTHORIZATION clause. */
    public List<CatalogChange> read(String noun) {
        Definition definition = definition(noun);
        return Stream.concat(Stream.of(definition), ownership.stream()).toList();
    }

    private Definition definition(String noun) {
        return switch (noun) {
            case "MESSAGE TYPE" -> messageType();
            case "CONTRACT" -> contract();
            case "QUEUE" -> queue();
            case "SERVICE" -> creates ? createService() : alterService();
            case "BROKER PRIORITY" -> priority();
            case "EVENT NOTIFICATION" -> notification();
            default -> schemaCollection();
        };
    }

    private Definition schemaCollection() {
        QualifiedName name = tokens.qualifiedName();
        tokens.expect(creates ? "AS" : "ADD");
        return new SchemaCollectionDefinition(at, creates, name, tokens.string());
    }

    private Definition messageType() {
        String name = ownedName(Securable.Kind.MESSAGE_TYPE);
        if (creates && !tokens.take("VALIDATION")) {
            return new MessageTypeDefinition(at, true, name, null, null);
        }
        tokens.expect(creates ? "=" : "VALIDATION =");
        Validation validation = Validation.valueOf(tokens.oneOf("NONE", "EMPTY", "WELL_FORMED_XML", "VALID_XML"));
        if (validation != Validation.VALID_XML) {
            return new MessageTypeDefinition(at, creates, name, validation, null);
        }
        tokens.expect("WITH SCHEMA COLLECTION");
        return new MessageTypeDefinition(at, creates, name, validation, Reference.qualified(tokens));
    }

    private Definition contract() {
        if (!creates) {
            throw at.error(
                    SqlErrorNumber.NOT_SUPPORTED,
                    "ALTER CONTRACT is refused, here as in SQL Server: open dialogs rely on a contract, so it cannot change. Create a contract with a new name, and add it to the service.");
        }
        String name = ownedName(Securable.Kind.CONTRACT);
        return new ContractDefinition(
                at,
                name,
                tokens.parenthesized(() -> tokens.list(() -> {
                    Reference<String> type = Reference.plain(tokens);
                    tokens.expect("SENT BY");
                    return new ContractDefinition.Line(
                            type, SentBy.valueOf(tokens.oneOf("INITIATOR", "TARGET", "ANY")));
                })));
    }

    private Definition queue() {
        Reference<QualifiedName> name = Reference.qualified(tokens);
        String clause =
                creates ? tokens.takeAny("WITH").orElse("") : tokens.oneOf("WITH", "REBUILD", "REORGANIZE", "MOVE TO");
        Map<String, String> options = clause.equals("WITH") ? new QueueAndPriorityOptions(tokens).ofQueue() : Map.of();
        if (clause.startsWith("RE") && tokens.take("WITH")) {
            tokens.parenthesized(() -> List.of(tokens.oneOf("MAXDOP =", "LOB_COMPACTION ="), tokens.next()));
        }
        boolean filegroup = clause.equals("MOVE TO") || (creates && tokens.take("ON"));
        if (filegroup && !tokens.take("DEFAULT")) {
            tokens.name();
        }
        return new QueueDefinition(at, creates, name, options);
    }

    private Definition createService() {
        String name = ownedName(Securable.Kind.SERVICE);
        tokens.expect("ON QUEUE");
        Reference<QualifiedName> queue = Reference.qualified(tokens);
        List<Reference<String>> contracts =
                tokens.is("(") ? tokens.parenthesized(() -> tokens.list(() -> Reference.plain(tokens))) : List.of();
        return new ServiceDefinition(at, true, name, queue, contracts, List.of());
    }

    private Definition alterService() {
        String name = tokens.name();
        Reference<QualifiedName> queue = tokens.take("ON QUEUE") ? Reference.qualified(tokens) : null;
        List<Reference<String>> added = new ArrayList<>();
        List<Reference<String>> withdrawn = new ArrayList<>();
        if (tokens.is("(")) {
            tokens.parenthesized(() -> tokens.list(
                    () -> (tokens.oneOf("ADD CONTRACT", "DROP CONTRACT").startsWith("ADD") ? added : withdrawn)
                            .add(Reference.plain(tokens))));
        } else if (queue == null) {
            throw at.error(
                    SqlErrorNumber.ALTER_SERVICE_EMPTY,
                    "This ALTER SERVICE changes nothing. Give ON QUEUE, or contracts to ADD or DROP.");
        }
        return new ServiceDefinition(at, false, name, queue, added, withdrawn);
    }

    private Definition priority() {
        Name name = new Name(tokens.name());
        tokens.expect("FOR CONVERSATION");
        if (creates && !tokens.is("SET (")) {
            return new PriorityDefinition(at, true, name, Map.of());
        }
        tokens.expect("SET");
        return new PriorityDefinition(at, creates, name, new QueueAndPriorityOptions(tokens).ofPriority());
    }

    private Definition notification() {
        if (!creates) {
            throw at.error(SqlErrorNumber.SYNTAX, "An event notification has no ALTER. Drop it, and create it again.");
        }
        Name name = new Name(tokens.name());
        tokens.expect("ON QUEUE");
        Reference<QualifiedName> queue = Reference.qualified(tokens);
        boolean fanIn = tokens.take("WITH FAN_IN");
        tokens.expect("FOR");
        Set<EventNotification.Event> events = Set.copyOf(tokens.list(
                () -> EventNotification.Event.valueOf(tokens.oneOf("QUEUE_ACTIVATION", "BROKER_QUEUE_DISABLED"))));
        tokens.expect("TO SERVICE");
        String service = tokens.string();
        tokens.expect(",");
        ScriptPosition instance = tokens.at();
        if (!tokens.string().equalsIgnoreCase("current database")) {
            throw instance.error(
                    SqlErrorNumber.NOT_SUPPORTED,
                    "Events go only to this broker's own services. Write 'current database' in place of the broker instance.");
        }
        return new NotificationDefinition(at, name, queue, events, service, fanIn);
    }

    private String ownedName(Securable.Kind kind) {
        String name = tokens.name();
        if (creates) {
            OwnerDefinition.clause(tokens, kind, name).ifPresent(ownership::add);
        }
        return name;
    }
}
