package dev.parley.engine.outbox;

import dev.parley.engine.sql.WaitingRequests;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says why an outbox table cannot be drained at present. */
public final class OutboxException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final transient WaitingRequests.Obstacle obstacle;

    /** The arguments are those of an {@link WaitingRequests.Obstacle}. */
    public OutboxException(String cause, String remedy, @Nullable String detail) {
        super(cause + (detail == null ? "" : " " + detail));
        obstacle = new WaitingRequests.Obstacle(cause, remedy, Optional.ofNullable(detail));
    }

    WaitingRequests.Obstacle obstacle() {
        return obstacle;
    }
}
