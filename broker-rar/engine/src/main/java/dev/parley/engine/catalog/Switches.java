package dev.parley.engine.catalog;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The settings of ALTER DATABASE.
 *
 * @param instance the GUID that NEW_BROKER last gave; null while it is the store's own id
 * @param restored it is disabled because it is a restored copy, and keeps away from other brokers
 */
public record Switches(
        boolean enabled, boolean honorPriority, @Nullable UUID instance, boolean restored) {

    public static final Switches DEFAULT = new Switches(true, false, null, false);
}
