package dev.parley.engine.sql;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The request from SQL that has waited longest.
 *
 * @param service the target of a post, or else the service of the dialog's side
 * @param dialog null for a post
 * @param lockedGroup the dialog's group, if a transaction is known to hold it
 */
public record OldestRequest(
        String service, @Nullable UUID dialog, @Nullable UUID lockedGroup) {}
