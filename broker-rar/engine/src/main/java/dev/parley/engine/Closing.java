package dev.parley.engine;

import dev.parley.admin.SetAsideReason;
import dev.parley.engine.store.Content;
import dev.parley.engine.store.Fields;
import org.jspecify.annotations.Nullable;

/**
 * The note of a side whose messages are set aside once it is ended, or of a dropped side that more can still reach.
 *
 * @param cause null for a dropped side
 * @param failed whether the dialog has failed, so that nothing more goes out on it
 */
record Closing(@Nullable SetAsideCause cause, boolean failed) {

    static final Closing DROPPED = new Closing(null, false);

    static Closing decode(Content note) {
        Fields fields = new Fields(note);
        if (!fields.hasMore()) {
            return DROPPED;
        }
        return new Closing(
                new SetAsideCause(fields.constant(SetAsideReason.class), fields.text(), fields.flag()), fields.flag());
    }

    Content encode() {
        return cause == null
                ? Content.EMPTY
                : Fields.encode(new byte[0], cause.reason(), cause.text(), cause.deadLetter(), failed);
    }
}
