package dev.parley.engine.remote;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import java.util.function.Supplier;

/** A parcel cannot be sent or taken just now. The message says why, and how to mend it. */
final class HeldUpException extends RuntimeException {
    HeldUpException(String reason) {
        super(reason, null, false, false);
    }

    /** For what the vault refuses. */
    static <T> T unlessRefused(Supplier<T> secret) {
        try {
            return secret.get();
        } catch (BrokerException e) {
            throw new HeldUpException(requireNonNull(e.getMessage()));
        }
    }

    String reason() {
        return requireNonNull(getMessage());
    }
}
