package dev.parley.engine.table;

import dev.parley.admin.SetAsideReason;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What becomes of the messages of a side once it is ended. The id is the side's handle.
 *
 * @param reason why they are set aside; null for a dropped side, whose messages are destroyed
 * @param failed whether the dialog has failed, so that nothing more goes out on it
 */
public record ClosingEndpointRow(
        UUID id, @Nullable SetAsideReason reason, String cause, boolean deadLetter, boolean failed) implements Row {}
