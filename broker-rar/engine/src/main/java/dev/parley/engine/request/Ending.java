package dev.parley.engine.request;

import dev.parley.DialogError;
import dev.parley.engine.error.ArgumentChecks;
import dev.parley.engine.error.ErrorNumber;

/** How one side of a dialog has been ended. */
public sealed interface Ending {

    /** END CONVERSATION: the far side gets EndDialog behind all that was sent. */
    record Plain() implements Ending {}

    /** The far side gets the Error instead of what is still undelivered. */
    record WithError(DialogError error) implements Ending {}

    /** WITH CLEANUP: the far side is told nothing. */
    record WithCleanup() implements Ending {}

    /** Whether the broker or the JMS layer made the error, and no application. */
    static boolean isBrokersOwn(DialogError error) {
        return error.code() < 0 || error.code() == ErrorNumber.MESSAGE_EXPIRED;
    }

    /** WITH ERROR, as an application may give it. */
    static Ending withError(int code, String description) {
        int longest = 3000;
        if (code <= 0) {
            throw ArgumentChecks.invalid(
                    "The error code " + code + " is not above zero. Lower codes are the broker's own.");
        }
        if (ArgumentChecks.given(description, "error's description").length() > longest) {
            throw ArgumentChecks.invalid("The error's description has %d characters. Shorten it to %d."
                    .formatted(description.length(), longest));
        }
        return new WithError(new DialogError(code, description));
    }
}
