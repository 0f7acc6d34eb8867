package dev.parley.engine.store;

import dev.parley.BrokerException;

/** The store cannot be reached for now. It has logged that itself, once, so those who only retry need not. */
public final class StoreUnreachableException extends BrokerException {

    private static final long serialVersionUID = 1L;

    public StoreUnreachableException(String message, Throwable cause) {
        super(STORE_FAILED, message, cause);
    }
}
