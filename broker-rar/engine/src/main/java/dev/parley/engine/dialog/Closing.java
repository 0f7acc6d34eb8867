package dev.parley.engine.dialog;

import dev.parley.admin.SetAsideReason;
import dev.parley.engine.removal.SetAsideCause;
import dev.parley.engine.table.ClosingEndpointRow;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Tells later commits what to do with the messages of an ended side. It is stored for a side whose messages are to be
 * set aside, and for a dropped side that can still get messages.
 *
 * @param cause why the messages are set aside; null for a dropped side, whose messages are destroyed
 * @param failed whether the dialog has failed, so that nothing more goes out on it
 */
public record Closing(@Nullable SetAsideCause cause, boolean failed) {

    public static final Closing DROPPED = new Closing(null, false);

    public static Closing of(ClosingEndpointRow row) {
        SetAsideReason reason = row.reason();
        return reason == null
                ? DROPPED
                : new Closing(new SetAsideCause(reason, row.cause(), row.deadLetter()), row.failed());
    }

    public ClosingEndpointRow toRow(UUID handle) {
        return cause == null
                ? new ClosingEndpointRow(handle, null, "", false, failed)
                : new ClosingEndpointRow(handle, cause.reason(), cause.text(), cause.deadLetter(), failed);
    }
}
