package dev.parley.engine.request;

import dev.parley.engine.message.Received;

/** Says which messages a consumer takes. It is asked before a message is locked, and again after. */
public interface MessageFilter {

    /** The message's body may be missing. Of a dialog, only the next message is offered. */
    boolean selects(Received offer);

    /** False if the filter takes nearly every message, so that a search may lock a group without asking it first. */
    boolean isSelective();
}
