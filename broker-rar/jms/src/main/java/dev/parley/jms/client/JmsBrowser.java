package dev.parley.jms.client;

import dev.parley.engine.selector.Selector;
import dev.parley.jms.routing.MessageSource;
import dev.parley.jms.support.JmsErrors;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import java.util.Enumeration;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Shows the committed messages of a queue, without locking them. */
final class JmsBrowser implements QueueBrowser {
    private final JmsSession session;
    private final Queue queue;
    private final Selector selector;
    private final Iterable<MessageSource.Taken> messages;
    private volatile boolean closed;

    JmsBrowser(JmsSession session, Queue queue, Selector selector, Iterable<MessageSource.Taken> messages) {
        this.session = session;
        this.queue = queue;
        this.selector = selector;
        this.messages = messages;
    }

    @Override
    public Queue getQueue() throws JMSException {
        requireOpen();
        return queue;
    }

    @Override
    public @Nullable String getMessageSelector() throws JMSException {
        requireOpen();
        return selector.text();
    }

    @Override
    public Enumeration<Message> getEnumeration() throws JMSException {
        requireOpen();
        Iterator<MessageSource.Taken> rest = JmsErrors.checked(messages::iterator);
        return new Enumeration<>() {
            @Override
            public boolean hasMoreElements() {
                return !closed && !session.isClosing() && JmsErrors.unchecked(() -> JmsErrors.checked(rest::hasNext));
            }

            @Override
            public Message nextElement() {
                return JmsErrors.unchecked(() -> JmsErrors.checked(rest::next)).message();
            }
        };
    }

    @Override
    public void close() {
        closed = true;
    }

    private void requireOpen() throws IllegalStateException {
        session.requireOpen();
        if (closed) {
            throw new IllegalStateException("The browser of '" + queue + "' is closed.");
        }
    }
}
