package dev.parley.shop;

import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import java.util.UUID;

/** Reads what an earlier step of a conversation wrote. */
final class Rows {
    private Rows() {}

    /**
     * Two-phase commit finishes one resource after the other, so a message can arrive just before the row that was
     * committed with it, or long before if the server crashed in between. The lock waits for an update. A missing
     * insert fails the delivery, and the message comes again.
     */
    static <T> T lock(EntityManager database, Class<T> entity, UUID id) {
        T row = database.find(entity, id, LockModeType.PESSIMISTIC_WRITE);
        if (row == null) {
            throw new IllegalStateException(entity.getSimpleName() + " " + id + " is not in the database yet");
        }
        return row;
    }
}
