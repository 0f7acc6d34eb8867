package dev.parley.engine.remote;

import dev.parley.engine.store.Content;

/** Lends the transport's note to tests in other packages. */
public final class LinkNotes {

    private LinkNotes() {}

    public static Content sample() {
        return new LinkState(65537, "Server", "Talk", true, new byte[0]).encode();
    }

    public static Content rewritten(Content note) {
        return LinkState.decode(note).encode();
    }
}
