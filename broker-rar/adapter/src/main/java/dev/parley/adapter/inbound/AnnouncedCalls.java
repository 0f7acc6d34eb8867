package dev.parley.adapter.inbound;

import dev.parley.BrokerException;
import dev.parley.adapter.server.KnownServer;
import dev.parley.runtime.activation.ListenerEndpoint;
import dev.parley.runtime.typed.CallScope;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.UnavailableException;
import jakarta.resource.spi.endpoint.MessageEndpoint;
import java.lang.reflect.Method;

/**
 * Tells the container of each call of a typed handler. The connector specification allows one call after
 * {@code beforeDelivery}, of the method that was announced. Only WildFly allows more, and Payara would call the
 * announced method in place of another.
 */
public final class AnnouncedCalls {

    private AnnouncedCalls() {}

    static boolean areNeeded() {
        return !KnownServer.WILDFLY.isThisServer();
    }

    public static CallScope open(MessageEndpoint bean, Method method) {
        if (!areNeeded()) {
            return CallScope.NONE;
        }
        try {
            bean.beforeDelivery(method);
        } catch (ResourceException | NoSuchMethodException e) {
            throw refused(method, e);
        }
        return () -> {
            try {
                bean.afterDelivery();
            } catch (ResourceException e) {
                throw refused(method, e);
            }
        };
    }

    private static RuntimeException refused(Method method, Exception cause) {
        return cause instanceof UnavailableException
                ? new ListenerEndpoint.UnavailableException(cause)
                : new BrokerException(
                        BrokerException.TRANSACTION_STATE,
                        "The container has failed at a call of " + method + ". The delivery is rolled back: " + cause,
                        cause);
    }
}
