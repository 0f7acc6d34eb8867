package dev.parley.engine.store;

/**
 * Something that is wrong now and that stored messages do not show. Diagnosis lists it.
 *
 * @param object what it is about, such as {@code queue [dbo].[Orders]}
 * @param cause whole sentences, with no message body and no secret
 * @param remedy in words
 */
public record Alert(Kind kind, String object, String cause, String remedy) {

    /** Each has a kind of finding with the same name. */
    public enum Kind {
        LISTENER_REFUSED(true),
        QUEUE_FAILING(true),
        MIGRATION_WAITING(true),
        STORE_UNSAFE(false);

        private final boolean holdsMessagesUp;

        Kind(boolean holdsMessagesUp) {
            this.holdsMessagesUp = holdsMessagesUp;
        }

        /** Whether the broker's health is DEGRADED while the alert is active. */
        public boolean holdsMessagesUp() {
            return holdsMessagesUp;
        }
    }
}
