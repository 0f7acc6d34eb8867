package dev.parley.engine.dialog;

import dev.parley.admin.SetAsideReason;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.Fields;
import dev.parley.engine.removal.SetAsideCause;
import org.jspecify.annotations.Nullable;

/**
 * The note of a side whose messages are set aside once it is ended, or of a dropped side that more can still reach.
 *
 * @param cause null for a dropped side
 * @param failed whether the dialog has failed, so that nothing more goes out on it
 */
public record Closing(@Nullable SetAsideCause cause, boolean failed) {

    public static final Closing DROPPED = new Closing(null, false);

    public static Closing decode(Content note) {
        Fields fields = new Fields(note);
        if (!fields.hasMore()) {
            return DROPPED;
        }
        return new Closing(
                new SetAsideCause(fields.constant(SetAsideReason.class), fields.text(), fields.flag()), fields.flag());
    }

    public Content encode() {
        return cause == null
                ? Content.EMPTY
                : Fields.encode(new byte[0], cause.reason(), cause.text(), cause.deadPayload(), failed);
    }
}
