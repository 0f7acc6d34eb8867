package dev.parley.it.adapter.inside;

import dev.parley.Delivery;
import dev.parley.ReceivedMessage;
import jakarta.annotation.Resource;
import jakarta.ejb.MessageDrivenContext;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.StreamSupport;

/** A listener that does what the running test has set. There is one of each kind. */
public abstract class ScriptedListener {
    interface Behaviour {
        void on(ReceivedMessage message, MessageDrivenContext context) throws Exception;
    }

    static volatile Behaviour behaviour;

    /** How many messages each delivery had. */
    static final List<Integer> SIZES = new CopyOnWriteArrayList<>();

    @Resource
    MessageDrivenContext context;

    void run(Delivery delivery) {
        SIZES.add((int)
                StreamSupport.stream(delivery.messages().spliterator(), false).count());
        try {
            for (ReceivedMessage message : delivery.messages()) {
                behaviour.on(message, context);
            }
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
