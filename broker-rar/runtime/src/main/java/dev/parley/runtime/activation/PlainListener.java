package dev.parley.runtime.activation;

import dev.parley.BrokerException;
import dev.parley.DialogListener;
import dev.parley.runtime.session.Arguments;
import dev.parley.runtime.xa.BrokerConnection;

/** A listener with no container. Each delivery runs in a local transaction. */
public record PlainListener(DialogListener listener) implements ListenerEndpoint.Factory {

    public PlainListener {
        Arguments.given(listener, BrokerException.INVALID_ARGUMENT, "listener");
    }

    @Override
    public ListenerEndpoint create(BrokerConnection connection) {
        return listener::onDelivery;
    }

    @Override
    public String listenerName() {
        return listener.getClass().getName();
    }
}
