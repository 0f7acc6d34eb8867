package dev.parley.tsql.security;

import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.catalog.edit.DraftIndex;
import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.tsql.definition.Definition;
import dev.parley.tsql.definition.Drop;
import dev.parley.tsql.syntax.Position;
import dev.parley.tsql.syntax.Tokens;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Reads the DROP of a route, an endpoint, a binding, a certificate, a user or a login, from the word after the noun. */
final class Removal {

    private Removal() {}

    static <T extends CatalogObject> Read read(
            Tokens tokens,
            Position at,
            Definition.Kind kind,
            Function<Draft, DraftIndex<Name, T>> shelf,
            BiConsumer<Draft, T> removal) {
        boolean ifExists = tokens.take("IF EXISTS");
        Name name = new Name(tokens.name());
        return Read.of(new Drop(at, Definition.Subject.of(kind, name), draft -> {
            if (!ifExists || shelf.apply(draft).find(name).isPresent()) {
                removal.accept(draft, shelf.apply(draft).get(name));
            }
        }));
    }
}
