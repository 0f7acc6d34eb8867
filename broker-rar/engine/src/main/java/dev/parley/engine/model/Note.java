package dev.parley.engine.model;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A value that the engine keeps beside the dialogs, and that only it can read.
 *
 * @param value null, in {@code Changes}, to remove the note
 */
public record Note(Kind kind, UUID id, @Nullable Content value) {

    /** The names are a stored format. */
    public enum Kind {
        GROUP_STATE(true),
        PARKED(true),
        /** Of a stand-in. */
        LINK(true),
        SKIPPED(false),
        /** Why the messages of an endpoint are set aside once it is ended. */
        CLOSING(false),
        /** A node that has not stopped cleanly yet. */
        RUNNING(false),
        /** When the latest unclean stop was noticed. */
        UNCLEAN_STOP(false),
        /** An attempt at a message of an endpoint that may have killed a process. */
        ATTEMPT(false),
        /** The outcome that an operator has forced on an XA branch. */
        FORCED(false),
        /** When a node last read each queue. */
        READERS(false),
        LEASE(false);

        private final boolean ofGroup;

        Kind(boolean ofGroup) {
            this.ofGroup = ofGroup;
        }

        /** Whether the id is a group's. Only its holder writes such a note, which lasts while the group exists. */
        public boolean ofGroup() {
            return ofGroup;
        }
    }
}
