package dev.parley.engine.work;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.message.DialogFacts;
import dev.parley.engine.message.Received;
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

    /** The message as a filter sees it. */
    public Received asReceived(Catalog catalog) {
        return new Received(DialogFacts.of(dialog.terms(), catalog), dialog.group(), message);
    }
}
