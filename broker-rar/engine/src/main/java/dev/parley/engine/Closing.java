package dev.parley.engine;

import dev.parley.admin.SetAsideReason;
import dev.parley.engine.store.Content;
import dev.parley.engine.store.Fields;

/**
 * The note of a side whose messages are set aside once it is ended.
 *
 * @param failed whether the dialog has failed, so that nothing more goes out on it
 */
record Closing(SetAsideCause cause, boolean failed) {

    static Closing decode(Content note) {
        Fields fields = new Fields(note);
        return new Closing(
                new SetAsideCause(fields.constant(SetAsideReason.class), fields.text(), fields.flag()), fields.flag());
    }

    Content encode() {
        return Fields.encode(new byte[0], cause.reason(), cause.text(), cause.deadLetter(), failed);
    }
}
