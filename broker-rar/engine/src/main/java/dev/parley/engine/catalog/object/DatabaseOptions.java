package dev.parley.engine.catalog.object;

import java.util.Optional;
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
        boolean enabled, boolean honorPriority, @Nullable UUID instance, boolean restored, Quota transmissionQuota) {

    public static final String RESTORED =
            "The broker is a restored copy, and delivers nothing until you choose. Run ALTER DATABASE CURRENT SET ENABLE_BROKER to go on in place of the original, ERROR_BROKER_CONVERSATIONS to fail the open dialogs, or NEW_BROKER to drop them and become another broker.";

    public static final DatabaseOptions DEFAULT = new DatabaseOptions(true, false, null, false, Quota.NONE);

    /** The option of ALTER DATABASE that sets the transmission queue's quota. */
    public static final String TRANSMISSION_QUEUE = "TRANSMISSION_QUEUE";

    /** The statement that gives the transmission queue these options. */
    public static String alteringTransmissionQueue(String options) {
        return "ALTER DATABASE CURRENT SET " + TRANSMISSION_QUEUE + " (" + options + ")";
    }

    /** Why the broker delivers no message. Empty if it delivers. */
    public Optional<String> obstacle() {
        if (restored) {
            return Optional.of(RESTORED);
        }
        return enabled
                ? Optional.empty()
                : Optional.of(
                        "The broker is disabled. The messages go on after ALTER DATABASE CURRENT SET ENABLE_BROKER.");
    }
}
