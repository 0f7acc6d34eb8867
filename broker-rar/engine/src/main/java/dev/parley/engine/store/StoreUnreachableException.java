package dev.parley.engine.store;

import dev.parley.BrokerException;

/** The store cannot be reached for now. The store logs the outage once, so callers that only retry need not log it. */
public final class StoreUnreachableException extends BrokerException {

    private static final long serialVersionUID = 1L;

    public StoreUnreachableException(String message, Throwable cause) {
        super(STORE_FAILED, message, cause);
    }
}
