package dev.parley.engine.remote.security;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import java.util.function.Supplier;

/** A parcel cannot be sent or taken just now. The message says why, and how to mend it. */
public final class BlockedException extends RuntimeException {
    public BlockedException(String reason) {
        super(reason, null, false, false);
    }

    /** For what the vault refuses. */
    public static <T> T unlessRefused(Supplier<T> secret) {
        try {
            return secret.get();
        } catch (BrokerException e) {
            throw new BlockedException(requireNonNull(e.getMessage()));
        }
    }

    public String reason() {
        return requireNonNull(getMessage());
    }
}
