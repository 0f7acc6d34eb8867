package dev.parley.engine;

import dev.parley.DialogError;

/** How an application has ended its side of a dialog. */
public sealed interface Ending {

    /** END CONVERSATION: the far side gets EndDialog behind all that was sent. */
    record Plain() implements Ending {}

    /** WITH ERROR: the far side gets the Error instead of what is still undelivered. */
    record WithError(DialogError error) implements Ending {

        private static final int MAX_DESCRIPTION = 3000;

        public WithError {
            if (error.code() <= 0) {
                throw Refusals.invalid(
                        "The error code " + error.code() + " is not above zero. Lower codes are the broker's own.");
            }
            if (error.description().length() > MAX_DESCRIPTION) {
                throw Refusals.invalid("The error's description has %d characters. Shorten it to %d."
                        .formatted(error.description().length(), MAX_DESCRIPTION));
            }
        }
    }

    /** WITH CLEANUP: the far side is told nothing. */
    record WithCleanup() implements Ending {}
}
