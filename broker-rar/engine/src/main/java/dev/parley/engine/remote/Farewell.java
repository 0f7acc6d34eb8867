package dev.parley.engine.remote;

import dev.parley.MessageKind;
import dev.parley.Validation;
import dev.parley.engine.store.Box;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.Content;
import dev.parley.engine.store.Message;
import java.util.UUID;

/** What an endpoint leaves in its stand-in's queue when it goes, so that the transport looks at it. It is never sent. */
public final class Farewell {
    private static final String CLEANUP = "CLEANUP";

    private Farewell() {}

    /** It takes the Timer's number, which a stand-in has no other use for. */
    public static Changes.Put to(UUID standIn, boolean cleanup, long now) {
        Message.Label label = new Message.Label(MessageKind.TIMER, cleanup ? CLEANUP : "END", Validation.EMPTY);
        return new Changes.Put(Box.QUEUE, standIn, new Message(Message.TIMER, label, Content.EMPTY, now));
    }

    static boolean isCleanup(Message farewell) {
        return farewell.label().type().equals(CLEANUP);
    }
}
