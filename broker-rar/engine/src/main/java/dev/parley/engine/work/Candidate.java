package dev.parley.engine.work;

import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Rank;
import dev.parley.engine.model.Span;

/** A message that a RECEIVE could take next. */
public record Candidate(HeldDialog dialog, Message message) {

    public Rank rank() {
        return new Rank(dialog.terms().priority(), message.arrival());
    }

    public Span span() {
        return new Span(MessageBox.QUEUE, dialog.terms().handle(), message.sequence(), message.sequence());
    }
}
