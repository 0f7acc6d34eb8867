package dev.parley.jms.message;

import dev.parley.engine.trace.TracedDestination;
import dev.parley.engine.trace.TracedMessage;
import java.util.List;

/** What the span of a message's receive or delivery says of it. */
public record TracedReceipt(TracedDestination from, List<TracedMessage> messages) {}
