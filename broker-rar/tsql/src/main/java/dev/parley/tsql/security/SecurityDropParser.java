package dev.parley.tsql.security;

import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.catalog.edit.DraftIndex;
import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.tsql.definition.Definition;
import dev.parley.tsql.definition.Drop;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.Tokens;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Reads the DROP of a route, an endpoint, a binding, a certificate, a user or a login, from the word after the noun. */
final class SecurityDropParser {

    private SecurityDropParser() {}

    static <T extends CatalogObject> SecurityStatement read(
            Tokens tokens,
            ScriptPosition at,
            Definition.Kind kind,
            Function<Draft, DraftIndex<Name, T>> index,
            BiConsumer<Draft, T> removal) {
        boolean ifExists = tokens.take("IF EXISTS");
        Name name = new Name(tokens.name());
        return SecurityStatement.of(new Drop(at, Definition.Subject.of(kind, name), draft -> {
            if (!ifExists || index.apply(draft).find(name).isPresent()) {
                removal.accept(draft, index.apply(draft).get(name));
            }
        }));
    }
}
