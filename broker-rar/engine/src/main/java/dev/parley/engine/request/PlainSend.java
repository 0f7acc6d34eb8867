package dev.parley.engine.request;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A message with no dialog. It is stored with an endpoint of its own that has no far side, and that goes when it does.
 *
 * @param service the id of a service or a mailbox
 * @param origin shown as its far service
 * @param group one-shots that give the same name go to one conversation group; with null, each has its own
 * @param priority from 1 to 10
 * @param dueAt it is hidden until then; 0 for no delay
 * @param expiresAt it is dropped then; {@link Endpoint#NEVER} for never
 */
public record PlainSend(
        int service, String origin, @Nullable String group, int priority, long dueAt, long expiresAt) {

    /** The low four bytes of their handles, so that a handle says what it was after it has gone. A stored format. */
    private static final int MARK = 0x53484F54;

    public static boolean isHandle(UUID handle) {
        return (int) handle.getLeastSignificantBits() == MARK && handle.version() == 8;
    }

    public static UUID handleFrom(UUID id) {
        return new UUID(
                (id.getMostSignificantBits() & ~0xF000L) | 0x8000L,
                (id.getLeastSignificantBits() & ~0xFFFFFFFFL) | MARK);
    }
}
