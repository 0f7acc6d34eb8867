package dev.parley.tsql.definition;

import dev.parley.engine.catalog.edit.DraftIndex;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.Tokens;

/** A name by which a statement refers to another object. */
public record Reference<N>(ScriptPosition at, N name) {

    static Reference<String> plain(Tokens tokens) {
        return new Reference<>(tokens.at(), tokens.name());
    }

    static Reference<QualifiedName> qualified(Tokens tokens) {
        return new Reference<>(tokens.at(), tokens.qualifiedName());
    }

    <T extends CatalogObject> T in(DraftIndex<N, T> index) {
        return at.get(() -> index.get(name));
    }
}
