package dev.parley.it.adapter.factories;

import jakarta.jms.JMSException;
import java.time.Duration;
import java.util.Optional;

/** Sends and receives through one factory, by one of its interfaces. */
interface Client extends AutoCloseable {

    /** What lasts from one transaction to the next. */
    enum Kept {
        NOTHING,
        SESSION,
        /** For dialogs: the session, the dialog and the receive statement. */
        PRODUCER_AND_CONSUMER
    }

    void send(String service, String text) throws JMSException;

    Optional<String> receive(String service, Duration wait) throws JMSException;

    /** Commits what a transacted session has done outside JTA. */
    default void commitOwnWork() throws JMSException {}

    /** Closes or forgets what is not kept. */
    void keepOnly(Kept kept) throws JMSException;

    @Override
    void close() throws JMSException;
}
