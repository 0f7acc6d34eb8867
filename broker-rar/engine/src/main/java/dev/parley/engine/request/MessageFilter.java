package dev.parley.engine.request;

import dev.parley.engine.listing.Lookup;
import dev.parley.engine.message.Received;
import java.util.Optional;
import java.util.UUID;

/** Says which messages a consumer takes. It is asked before a message is locked, and again after. */
public interface MessageFilter {

    /** Takes every message. */
    MessageFilter ALL = new MessageFilter() {
        @Override
        public boolean selects(Received offer) {
            return true;
        }

        @Override
        public boolean isSelective() {
            return false;
        }

        @Override
        public UUID id() {
            return new UUID(0, 0);
        }
    };

    /**
     * How an index finds what a filter takes.
     *
     * @param others takes the filter's messages that the lookup does not find. They are all on dialogs
     */
    record Index(Lookup lookup, MessageFilter others) {}

    /** The message's body may be missing. Only the next message of a dialog can be taken. */
    boolean selects(Received offer);

    /** False if the filter takes nearly every message, so that a search may lock a group without asking it first. */
    boolean isSelective();

    /** The same for all filters that take the same messages. What one of them has refused is not shown to the others. */
    UUID id();

    /** When a refused message may come to be taken: a time, {@code ConversationEndpoint.NEVER}, or 0 for any time. */
    default long retryAt(Received refused) {
        return 0;
    }

    default Optional<Index> index() {
        return Optional.empty();
    }
}
