package dev.parley.engine.dialog;

import dev.parley.admin.SetAsideReason;
import dev.parley.engine.removal.SetAsideCause;
import dev.parley.engine.table.ClosingEndpointRow;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * How later commits go on with a side whose messages are set aside once it is ended, or with a dropped side that more can still reach.
 *
 * @param cause null for a dropped side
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
