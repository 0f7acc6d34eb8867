package dev.parley.engine.remote;

import dev.parley.MessageKind;
import dev.parley.Validation;
import dev.parley.engine.store.Box;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.Content;
import dev.parley.engine.store.Fields;
import dev.parley.engine.store.Message;
import dev.parley.engine.store.Removal;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What an endpoint leaves in its stand-in's queue when it goes, so that the transport looks at it. It is never sent. */
public final class Farewell {
    private static final String CLEANUP = "CLEANUP";

    private Farewell() {}

    /**
     * It takes the Timer's number, which a stand-in has no other use for.
     *
     * @param removal why the unacknowledged messages may be destroyed; null to have them set aside
     */
    public static Changes.Put to(UUID standIn, boolean cleanup, @Nullable Removal removal, long now) {
        Content content = removal == null ? Content.EMPTY : Fields.encode(new byte[0], removal);
        Message.Label label = new Message.Label(MessageKind.TIMER, cleanup ? CLEANUP : "END", Validation.EMPTY);
        return new Changes.Put(Box.QUEUE, standIn, new Message(Message.TIMER, label, content, now));
    }

    /** Empty if the unacknowledged messages are to be set aside. */
    static Optional<Removal> removal(Message farewell) {
        Fields fields = new Fields(farewell.content());
        return fields.hasMore() ? Optional.of(fields.constant(Removal.class)) : Optional.empty();
    }

    static boolean isCleanup(Message farewell) {
        return farewell.label().type().equals(CLEANUP);
    }
}
