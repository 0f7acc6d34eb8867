package dev.parley.engine.catalog.object;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The settings of ALTER DATABASE.
 *
 * @param instance the GUID that NEW_BROKER last gave; null while it is the store's own id
 * @param restored whether the broker is disabled because it is a restored copy. It then has no contact with other
 *     brokers
 */
public record DatabaseOptions(
        boolean enabled, boolean honorPriority, @Nullable UUID instance, boolean restored) {

    public static final DatabaseOptions DEFAULT = new DatabaseOptions(true, false, null, false);
}
