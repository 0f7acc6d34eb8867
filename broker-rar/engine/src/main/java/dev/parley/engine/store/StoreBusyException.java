package dev.parley.engine.store;

import dev.parley.BrokerException;
import org.jspecify.annotations.Nullable;

/** Every connection to the store stayed in use. No message is at fault, and a later attempt can succeed. */
public final class StoreBusyException extends BrokerException {

    private static final long serialVersionUID = 1L;

    public StoreBusyException(String message, @Nullable Throwable cause) {
        super(STORE_FAILED, message, cause);
    }
}
