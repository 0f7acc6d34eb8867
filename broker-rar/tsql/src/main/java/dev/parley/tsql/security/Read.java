package dev.parley.tsql.security;

import dev.parley.engine.catalog.edit.Draft;
import dev.parley.tsql.definition.Change;
import dev.parley.tsql.definition.Means;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** What a parser of this package makes of a statement. */
public sealed interface Read {

    /** Definitions, or a DROP. */
    record Changes(List<Change> changes) implements Read {}

    /** A change to a secret. It is an act and not a state, so a deployment passes over it. */
    record Edit(BiConsumer<Draft, Means> effect) implements Read {}

    /** An act that leaves the catalog as it is. */
    record Use(BiConsumer<Draft, Means> effect) implements Read {}

    /** A statement about something that Parley does not have. */
    record Foreign() implements Read {}

    static Read of(Change change, Optional<Change> ownership) {
        return new Changes(Stream.concat(Stream.of(change), ownership.stream()).toList());
    }

    static Read of(Change change) {
        return new Changes(List.of(change));
    }
}
