package dev.parley.engine.sql;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A dialog for which requests wait.
 *
 * @param group the group that it is in or will be in; null if that has not been looked up
 * @param isNew whether the request that begins it waits too
 */
public record RequestedDialog(UUID handle, @Nullable UUID group, boolean isNew) {}
