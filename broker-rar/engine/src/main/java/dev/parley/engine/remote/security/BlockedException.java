package dev.parley.engine.remote.security;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import dev.parley.engine.link.PeerFailure;
import dev.parley.engine.link.WaitReason;
import java.util.function.Supplier;

/** A segment cannot be sent or taken just now. The message says why, and how to fix it. */
public final class BlockedException extends RuntimeException {
    private final WaitReason waitReason;

    public BlockedException(String reason) {
        this(WaitReason.OTHER, reason);
    }

    public BlockedException(WaitReason waitReason, String reason) {
        super(reason, null, false, false);
        this.waitReason = waitReason;
    }

    public PeerFailure failure() {
        return waitReason.with(reason());
    }

    public WaitReason waitReason() {
        return waitReason;
    }

    /** Runs an operation of the vault, and turns its failure into a {@link BlockedException}. */
    public static <T> T unlessRefused(Supplier<T> secret) {
        try {
            return secret.get();
        } catch (BrokerException e) {
            throw new BlockedException(WaitReason.CERTIFICATE, requireNonNull(e.getMessage()));
        }
    }

    public String reason() {
        return requireNonNull(getMessage());
    }
}
