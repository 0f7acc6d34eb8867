package dev.parley.engine.store;

import org.jspecify.annotations.Nullable;

/**
 * The result of asking for a group's lock.
 *
 * @param service the group's service, if the lock was acquired and the group exists
 */
public record GroupLock(boolean acquired, @Nullable Integer service) {

    public static final GroupLock BUSY = new GroupLock(false, null);
}
