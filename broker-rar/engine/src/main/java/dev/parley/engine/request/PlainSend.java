package dev.parley.engine.request;

import dev.parley.DialogState;
import dev.parley.engine.catalog.BuiltIn;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Handles;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.SharedGroups;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.StoreViews;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A message with no dialog. It is stored with an endpoint of its own that has no far side, and that goes when it does.
 *
 * @param service the id of a service or a mailbox
 * @param origin shown as its far service
 * @param group one-shots that give the same name go to one conversation group; with null, each has its own
 * @param priority from 1 to 10
 * @param dueAt it is hidden until then; 0 for no delay
 * @param expiresAt it is dropped then; {@link Endpoint#NEVER} for never
 */
public record PlainSend(
        int service, String origin, @Nullable String group, int priority, long dueAt, long expiresAt) {

    public void writeTo(Changes changes, Message message, int reviewedFor, UUID id) {
        UUID handle = Handles.plain(id);
        // Even if it is due by now, as an earlier one may still be waiting for the sweeper.
        boolean delayed = dueAt > 0;
        long timerAt = delayed ? dueAt : ConversationEndpoint.NEVER;
        changes.added()
                .add(new ConversationEndpoint(
                        new ConversationEndpoint.Terms(
                                handle,
                                StoreViews.FIRST,
                                handle,
                                false,
                                service,
                                origin,
                                null,
                                BuiltIn.DEFAULT_CONTRACT,
                                priority,
                                expiresAt,
                                false),
                        group == null ? handle : SharedGroups.of(service, group),
                        DialogState.DISCONNECTED_INBOUND,
                        ConversationEndpoint.Counters.ZERO,
                        new ConversationEndpoint.Schedule(
                                timerAt, Math.min(timerAt, expiresAt), ConversationEndpoint.NEVER, reviewedFor)));
        changes.put().add(new Changes.Put(delayed ? MessageBox.DELAYED : MessageBox.QUEUE, handle, message));
    }
}
