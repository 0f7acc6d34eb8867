package dev.parley.engine.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;

/**
 * The conversation groups that senders of plain messages choose by name, as with JMSXGroupID. Many senders add to such
 * a group at once, with no lock. So a store must be able to lock its id without a row for it, and must keep its
 * messages in exact order of arrival.
 */
public final class SharedGroups {

    /** The first four bytes of their ids. Part of the stored format. */
    private static final long MARK = 0x4A4D5347L;

    private SharedGroups() {}

    public static UUID of(int service, String name) {
        UUID hash = UUID.nameUUIDFromBytes((service + "/" + name).getBytes(UTF_8));
        return new UUID(MARK << 32 | hash.getMostSignificantBits() >>> 32, hash.getLeastSignificantBits());
    }

    public static boolean includes(UUID group) {
        return group.getMostSignificantBits() >>> 32 == MARK;
    }
}
