package dev.parley.adapter;

import dev.parley.Delivery;
import dev.parley.DialogListener;
import dev.parley.runtime.activation.ListenerEndpoint;
import jakarta.resource.spi.endpoint.MessageEndpoint;

/** A message-driven bean that is called with no transaction of the container's around it. */
class BeanEndpoint implements ListenerEndpoint {

    final MessageEndpoint bean;

    BeanEndpoint(MessageEndpoint bean) {
        this.bean = bean;
    }

    @Override
    public final void onDelivery(Delivery delivery) {
        try {
            ((DialogListener) bean).onDelivery(delivery);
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
