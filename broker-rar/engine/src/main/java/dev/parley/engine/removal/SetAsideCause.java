package dev.parley.engine.removal;

import dev.parley.DialogError;
import dev.parley.admin.SetAsideReason;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.PoisonHandling;

/**
 * Why messages are set aside, and where.
 *
 * @param text the root cause, in one short passage
 * @param deadLetter whether they go to the dead letters' service, if there is one, and not among the skipped messages
 */
public record SetAsideCause(SetAsideReason reason, String text, boolean deadLetter) {

    private static final int LONGEST_TEXT = 1_000;

    public SetAsideCause {
        if (text.codePointCount(0, text.length()) > LONGEST_TEXT) {
            text = text.substring(0, text.offsetByCodePoints(0, LONGEST_TEXT));
        }
    }

    /**
     * The messages become dead letters if that is the poison action of the service's queue, and the service still
     * exists.
     */
    public static SetAsideCause of(SetAsideReason reason, String text, Catalog catalog, int service) {
        boolean deadLetter = catalog.exists(service)
                && catalog.queueOf(service).poisonHandling().action() == PoisonHandling.Action.DEAD_LETTER;
        return new SetAsideCause(reason, text, deadLetter);
    }

    /** The text for a dialog that has failed. */
    public static String describe(DialogError error) {
        return "Error " + error.code() + ": " + error.description();
    }

    public SetAsideCause as(SetAsideReason other) {
        return new SetAsideCause(other, text, deadLetter);
    }
}
