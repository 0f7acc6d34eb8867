package dev.parley.engine.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;

/**
 * Conversation groups that senders put one-shots into by name. Any number of senders add to one at once, holding no
 * lock, so a store must be able to lock its id without a row for it, and must keep its exact order of arrival.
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
