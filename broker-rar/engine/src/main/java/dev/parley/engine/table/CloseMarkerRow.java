package dev.parley.engine.table;

import dev.parley.engine.model.Removal;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Tells the transport that the local side of a remote dialog has been deleted. The id is the handle of the remote
 * endpoint.
 *
 * <p>The application's transaction does not have the remote endpoint's lock, so it inserts this. The transport then
 * moves it into the {@link RemoteEndpointRow}.
 *
 * @param removal why the unacknowledged messages may be destroyed; null to have them set aside
 */
public record CloseMarkerRow(UUID id, Kind kind, @Nullable Removal removal) implements Row {

    /** How the local side was ended. */
    public enum Kind {
        END,
        CLEANUP
    }
}
