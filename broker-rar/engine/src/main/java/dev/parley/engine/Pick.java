package dev.parley.engine;

import dev.parley.engine.store.Box;
import dev.parley.engine.store.Message;
import dev.parley.engine.store.Rank;
import dev.parley.engine.store.Span;

/** A message that a RECEIVE could take next. */
record Pick(HeldDialog dialog, Message message) {

    Rank rank() {
        return new Rank(dialog.terms().priority(), message.arrival());
    }

    Span span() {
        return new Span(Box.QUEUE, dialog.terms().handle(), message.sequence(), message.sequence());
    }
}
