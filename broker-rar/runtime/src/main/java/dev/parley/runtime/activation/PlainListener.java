package dev.parley.runtime.activation;

import dev.parley.DialogListener;
import dev.parley.engine.error.ArgumentChecks;
import dev.parley.runtime.session.BrokerConnection;

/** A listener with no container. Each delivery runs in a local transaction. */
public record PlainListener(DialogListener listener) implements ListenerEndpoint.Factory {

    public PlainListener {
        ArgumentChecks.given(listener, "listener");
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
