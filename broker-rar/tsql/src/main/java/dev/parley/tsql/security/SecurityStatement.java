package dev.parley.tsql.security;

import dev.parley.engine.catalog.edit.Draft;
import dev.parley.tsql.definition.CatalogChange;
import dev.parley.tsql.definition.DefinitionContext;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** What a parser of this package makes of a statement. */
public sealed interface SecurityStatement {

    /** Definitions, or a DROP. */
    record Changes(List<CatalogChange> changes) implements SecurityStatement {}

    /** A change to a secret. Repeating it would have an effect each time, so a deployment passes over it. */
    record Edit(BiConsumer<Draft, DefinitionContext> effect) implements SecurityStatement {}

    /** A statement that uses a key or a certificate and leaves the catalog as it is, such as BACKUP CERTIFICATE. */
    record Use(BiConsumer<Draft, DefinitionContext> effect) implements SecurityStatement {}

    /** A statement about something that Parley does not have. */
    record Foreign() implements SecurityStatement {}

    static SecurityStatement of(CatalogChange change, Optional<CatalogChange> ownership) {
        return new Changes(Stream.concat(Stream.of(change), ownership.stream()).toList());
    }

    static SecurityStatement of(CatalogChange change) {
        return new Changes(List.of(change));
    }
}
