package dev.parley.jms.simplified;

import dev.parley.jms.client.JmsConsumer;
import dev.parley.jms.support.JmsErrors;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import org.jspecify.annotations.Nullable;

/** A consumer with unchecked exceptions. */
final class ContextConsumer implements JMSConsumer {
    private final JmsConsumer consumer;

    ContextConsumer(JmsConsumer consumer) {
        this.consumer = consumer;
    }

    @Override
    public @Nullable String getMessageSelector() {
        return JmsErrors.<@Nullable String>unchecked(consumer::getMessageSelector);
    }

    @Override
    public @Nullable MessageListener getMessageListener() {
        return JmsErrors.<@Nullable MessageListener>unchecked(consumer::getMessageListener);
    }

    @Override
    public void setMessageListener(@Nullable MessageListener listener) {
        JmsErrors.runUnchecked(() -> consumer.setMessageListener(listener));
    }

    @Override
    public @Nullable Message receive() {
        return receive(0);
    }

    @Override
    public @Nullable Message receive(long timeout) {
        return JmsErrors.<@Nullable Message>unchecked(() -> consumer.receive(timeout));
    }

    @Override
    public @Nullable Message receiveNoWait() {
        return JmsErrors.<@Nullable Message>unchecked(consumer::receiveNoWait);
    }

    @Override
    public <T> @Nullable T receiveBody(Class<T> type) {
        return receiveBody(type, 0);
    }

    @Override
    public <T> @Nullable T receiveBody(Class<T> type, long timeout) {
        return bodyWithin(type, JmsConsumer.toWaitMillis(timeout));
    }

    @Override
    public <T> @Nullable T receiveBodyNoWait(Class<T> type) {
        return bodyWithin(type, 0);
    }

    @Override
    public void close() {
        consumer.close();
    }

    private <T> @Nullable T bodyWithin(Class<T> type, long millis) {
        try {
            return consumer.receiveBody(type, millis);
        } catch (JMSException e) {
            throw JmsErrors.toUnchecked(e);
        }
    }
}
