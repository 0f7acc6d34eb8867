package dev.parley.tsql;

import dev.parley.engine.catalog.Defined;
import dev.parley.engine.catalog.Shelf;

/** A name by which a statement refers to another object. */
record Reference<N>(Position at, N name) {

    <T extends Defined> T in(Shelf<N, T> shelf) {
        return at.get(() -> shelf.get(name));
    }
}
