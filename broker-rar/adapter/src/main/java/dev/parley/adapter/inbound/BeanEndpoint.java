package dev.parley.adapter.inbound;

import dev.parley.Delivery;
import dev.parley.adapter.server.ContainerFailures;
import dev.parley.runtime.activation.ListenerEndpoint;
import jakarta.resource.spi.endpoint.MessageEndpoint;

/** A message-driven bean for whose deliveries the container starts no transaction. */
public class BeanEndpoint implements ListenerEndpoint {

    /** Hands a delivery to a bean, through its kind of listener interface. */
    public interface Call {
        void deliver(MessageEndpoint listener, Delivery delivery);
    }

    final MessageEndpoint bean;
    private final Call call;

    BeanEndpoint(MessageEndpoint bean, Call call) {
        this.bean = bean;
        this.call = call;
    }

    @Override
    public final void onDelivery(Delivery delivery) {
        try {
            call.deliver(bean, delivery);
        } catch (RuntimeException e) {
            Throwable failure = ContainerFailures.unwrap(e);
            if (ContainerFailures.meansUnavailable(failure)) {
                throw new UnavailableException(failure);
            }
            if (failure instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) failure;
        }
    }

    @Override
    public final void release() {
        bean.release();
    }
}
