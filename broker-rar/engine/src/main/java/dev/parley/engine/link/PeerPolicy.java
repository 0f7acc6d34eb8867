package dev.parley.engine.link;

import java.security.cert.X509Certificate;
import org.jspecify.annotations.Nullable;

/** Decides which neighbours may connect, in either direction. Thread-safe, and never waits. */
public interface PeerPolicy {
    /** The answer can change with the catalog and with time. {@code neighbour} is null for a clear-text connection. */
    Verdict admit(@Nullable X509Certificate neighbour);

    /** Whether a neighbour is admitted. */
    sealed interface Verdict {}

    /** The neighbour acts as this principal. The certificate's id is null for a clear-text connection. */
    record Admitted(String principal, @Nullable Integer certificate) implements Verdict {}

    /**
     * The connection is refused.
     *
     * @param reason for this broker's log, with the remedy
     * @param forNeighbour what the neighbour is told, which names nothing in this broker's catalog
     * @param principal the user that lacks CONNECT, if that is the cause
     */
    record Refused(
            PeerFailure.Cause cause,
            String reason,
            String forNeighbour,
            @Nullable String principal) implements Verdict {
        public Refused(PeerFailure.Cause cause, String reason, String forNeighbour) {
            this(cause, reason, forNeighbour, null);
        }
    }
}
