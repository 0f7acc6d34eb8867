package dev.parley.engine.remote.endpoint;

import dev.parley.MessageKind;
import dev.parley.Validation;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.Fields;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Removal;
import dev.parley.engine.store.Changes;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What an endpoint leaves in its stand-in's queue when it goes, so that the transport looks at it. It is never sent. */
public final class CloseMarker {
    private static final String CLEANUP = "CLEANUP";

    private CloseMarker() {}

    /**
     * It takes the Timer's number, which a stand-in has no other use for.
     *
     * @param removal why the unacknowledged messages may be destroyed; null to have them set aside
     */
    public static Changes.Put to(UUID remote, boolean cleanup, @Nullable Removal removal, long now) {
        Content content = removal == null ? Content.EMPTY : Fields.encode(new byte[0], removal);
        Message.Label label = new Message.Label(MessageKind.TIMER, cleanup ? CLEANUP : "END", Validation.EMPTY);
        return new Changes.Put(MessageBox.QUEUE, remote, new Message(Message.TIMER, label, content, now));
    }

    /** Empty if the unacknowledged messages are to be set aside. */
    static Optional<Removal> removal(Message closeMarker) {
        Fields fields = new Fields(closeMarker.content());
        return fields.hasMore() ? Optional.of(fields.constant(Removal.class)) : Optional.empty();
    }

    static boolean isCleanup(Message closeMarker) {
        return closeMarker.label().type().equals(CLEANUP);
    }
}
