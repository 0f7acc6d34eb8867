package dev.parley.jms.client;

import jakarta.jms.DeliveryMode;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;

/** A producer's defaults for its sends. */
public abstract class ProducerOptions implements MessageProducer {
    private boolean disableMessageId;
    private boolean disableTimestamp;
    private int deliveryMode = Message.DEFAULT_DELIVERY_MODE;
    private int priority = Message.DEFAULT_PRIORITY;
    private long timeToLive = Message.DEFAULT_TIME_TO_LIVE;
    private long deliveryDelay = Message.DEFAULT_DELIVERY_DELAY;

    abstract void requireOpen() throws IllegalStateException;

    @Override
    public final void setDisableMessageID(boolean hint) throws JMSException {
        requireOpen();
        disableMessageId = hint;
    }

    @Override
    public final boolean getDisableMessageID() throws JMSException {
        requireOpen();
        return disableMessageId;
    }

    @Override
    public final void setDisableMessageTimestamp(boolean hint) throws JMSException {
        requireOpen();
        disableTimestamp = hint;
    }

    @Override
    public final boolean getDisableMessageTimestamp() throws JMSException {
        requireOpen();
        return disableTimestamp;
    }

    @Override
    public final void setDeliveryMode(int mode) throws JMSException {
        requireOpen();
        deliveryMode = checkedMode(mode);
    }

    @Override
    public final int getDeliveryMode() throws JMSException {
        requireOpen();
        return deliveryMode;
    }

    @Override
    public final void setPriority(int priority) throws JMSException {
        requireOpen();
        this.priority = checkedPriority(priority);
    }

    @Override
    public final int getPriority() throws JMSException {
        requireOpen();
        return priority;
    }

    @Override
    public final void setTimeToLive(long millis) throws JMSException {
        requireOpen();
        timeToLive = millis;
    }

    @Override
    public final long getTimeToLive() throws JMSException {
        requireOpen();
        return timeToLive;
    }

    @Override
    public final void setDeliveryDelay(long millis) throws JMSException {
        requireOpen();
        deliveryDelay = millis;
    }

    @Override
    public final long getDeliveryDelay() throws JMSException {
        requireOpen();
        return deliveryDelay;
    }

    static int checkedMode(int mode) throws JMSException {
        if (mode != DeliveryMode.PERSISTENT && mode != DeliveryMode.NON_PERSISTENT) {
            throw new JMSException("The delivery mode is " + mode + ". Give PERSISTENT or NON_PERSISTENT.");
        }
        return mode;
    }

    static int checkedPriority(int priority) throws JMSException {
        if (priority < 0 || priority > 9) {
            throw new JMSException("The priority is " + priority + ". Give 0 to 9.");
        }
        return priority;
    }
}
