package dev.parley.engine.table;

import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Span;
import java.util.UUID;

/**
 * An attempt at a message that may have crashed a process. The id is the handle of its dialog.
 *
 * @param repeated whether an earlier attempt was found unfinished
 * @param unfinished whether the attempt has begun, and has not been counted
 */
public record DeliveryAttemptRow(UUID id, long sequenceNumber, boolean repeated, boolean unfinished) implements Row {

    public Span span() {
        return new Span(MessageBox.QUEUE, id, sequenceNumber, sequenceNumber);
    }
}
