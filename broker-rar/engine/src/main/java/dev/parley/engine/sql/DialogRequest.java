package dev.parley.engine.sql;

import dev.parley.DialogError;
import java.time.Duration;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A stored call of an SQL function on one side of a dialog. It names that side in full, so that its message can be set
 * aside if the dialog has gone.
 *
 * @param id as in {@link PostRequest}
 */
public record DialogRequest(long id, Side side, Action action) {

    /** The side that asks, by the names that it had at the call. */
    public record Side(
            UUID handle, UUID conversation, boolean initiator, String service, String farService, String contract) {}

    /** What is asked for. */
    public sealed interface Action {}

    /**
     * Always a dialog's first request.
     *
     * @param lifetime what is left of it now, which is negative once it has run out
     * @param lastChange as in {@link PostRequest}
     */
    public record Begin(UUID group, @Nullable Duration lifetime, boolean encryption, int lastChange)
            implements Action {}

    public record Send(RequestedMessage message) implements Action {}

    public record End(@Nullable DialogError error) implements Action {}
}
