package dev.parley.engine;

import dev.parley.engine.store.Message;
import dev.parley.engine.store.Rank;

/** A message that a RECEIVE could take next. */
record Pick(HeldDialog dialog, Message message) {

    Rank rank() {
        return new Rank(dialog.terms().priority(), message.arrival());
    }
}
