package dev.parley.tsql.definition;

import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.catalog.edit.DraftIndex;
import dev.parley.engine.catalog.edit.Drops;
import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.tsql.definition.Definition.Kind;
import dev.parley.tsql.definition.Definition.Subject;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.Token;
import dev.parley.tsql.syntax.Tokens;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Reads DROP of the broker's objects, from the word after the noun. */
public final class DropParser {

    private static final Set<Kind> SHARED = Set.of(Kind.SCHEMA_COLLECTION, Kind.MESSAGE_TYPE, Kind.CONTRACT);

    private final Tokens tokens;
    private final ScriptPosition at;
    private final boolean ifExists;

    public DropParser(Tokens tokens, Token verb) {
        this.tokens = tokens;
        at = verb.at();
        ifExists = tokens.take("IF EXISTS");
    }

    public List<CatalogChange> read(String noun) {
        return noun.equals("EVENT NOTIFICATION") ? notifications() : List.of(object(noun));
    }

    private CatalogChange object(String noun) {
        if (noun.equals("QUEUE") || noun.startsWith("XML")) {
            QualifiedName name = tokens.qualifiedName();
            return noun.equals("QUEUE")
                    ? drop(Subject.of(Kind.QUEUE, name), Draft::queues, draft -> name, Drops::queue)
                    : drop(
                            Subject.of(Kind.SCHEMA_COLLECTION, name),
                            Draft::schemaCollections,
                            draft -> name,
                            Drops::schemaCollection);
        }
        String name = tokens.name();
        return switch (noun) {
            case "MESSAGE TYPE" ->
                drop(Subject.of(Kind.MESSAGE_TYPE, name), Draft::messageTypes, draft -> name, Drops::messageType);
            case "CONTRACT" -> drop(Subject.of(Kind.CONTRACT, name), Draft::contracts, draft -> name, Drops::contract);
            case "SERVICE" -> drop(Subject.of(Kind.SERVICE, name), Draft::services, draft -> name, Drops::service);
            default ->
                drop(
                        Subject.of(Kind.PRIORITY, new Name(name)),
                        Draft::priorities,
                        draft -> new Name(name),
                        Drops::priority);
        };
    }

    private List<CatalogChange> notifications() {
        List<Name> names = tokens.list(() -> new Name(tokens.name()));
        tokens.expect("ON QUEUE");
        Reference<QualifiedName> queue = Reference.qualified(tokens);
        return names.stream()
                .map(name -> drop(
                        NotificationDefinition.subject(name, queue.name()),
                        Draft::notifications,
                        draft -> NotificationDefinition.key(draft, name, queue),
                        Drops::notification))
                .toList();
    }

    private <N, T extends CatalogObject> CatalogChange drop(
            Subject subject,
            Function<Draft, DraftIndex<N, T>> kind,
            Function<Draft, N> name,
            BiConsumer<Drops, T> removal) {
        return new Drop(
                at,
                subject,
                draft -> {
                    DraftIndex<N, T> index = kind.apply(draft);
                    if (!ifExists || index.find(name.apply(draft)).isPresent()) {
                        removal.accept(draft.drop(), index.get(name.apply(draft)));
                    }
                },
                draft -> SHARED.contains(subject.kind())
                        ? kind.apply(draft).find(name.apply(draft)).map(CatalogObject::id)
                        : Optional.empty());
    }
}
