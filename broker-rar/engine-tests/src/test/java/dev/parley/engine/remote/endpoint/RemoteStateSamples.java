package dev.parley.engine.remote.endpoint;

import dev.parley.engine.model.Content;

/** Gives tests in other packages access to the stored form of {@link RemoteState}. */
public final class RemoteStateSamples {

    private RemoteStateSamples() {}

    public static Content sample() {
        return new RemoteState(65537, "Server", "Talk", true, new byte[0]).encode();
    }

    public static Content rewritten(Content note) {
        return RemoteState.decode(note).encode();
    }
}
