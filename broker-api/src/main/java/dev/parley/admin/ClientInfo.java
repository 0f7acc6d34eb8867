package dev.parley.admin;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * A client that is connected to this node's AMQP port, as it was when the view was read. A text that the client has chosen is
 * cut off after 1,000 characters, and has spaces for its control characters.
 */
public interface ClientInfo {
    /** A link on which the client receives. */
    interface Consumer {
        /** What a consumer reads. */
        enum Kind {
            /** It takes the messages of a service, a broker queue or a temporary queue. */
            QUEUE,
            /** It takes the messages of a subscription to a topic. */
            TOPIC,
            /** It takes the messages of one dialog. */
            DIALOG,
            /** It gets copies of a queue's messages, and takes none. */
            BROWSER
        }

        /** Identifies it within its connection. A later consumer has a higher one. */
        long id();

        /** What it reads. */
        Kind kind();

        /** The name of its JMS queue or topic, or its dialog's handle. */
        String address();

        /** The name of its subscription, if that is durable or shared. */
        Optional<String> subscription();

        /** The broker queue that it takes from, as a statement names it. Empty for a dialog and a browser. */
        Optional<String> queue();

        /** Its JMS selector. */
        Optional<String> selector();

        /** How many more messages it has asked for. */
        long credit();

        /** How many of its messages have no outcome yet. A browser has none. */
        int unsettled();

        /** How many messages it has been given, each redelivery included. */
        long delivered();
    }

    /** Identifies the connection. */
    UUID id();

    /** The client's end of the socket. */
    String address();

    /** The login that it has signed on with. */
    String login();

    /** The client's name for itself, which is its JMS client id. */
    String containerId();

    /** When it opened the connection. */
    Instant connectedAt();

    /** The TLS cipher suite; empty for clear text. */
    Optional<String> cipher();

    /** How many messages the client has sent, whatever their outcome. */
    long messagesSent();

    /** How many messages the client has been given, on its past links too. */
    long messagesReceived();

    /** How many links it has to send on. */
    int producers();

    /** How many transactions it has declared and not yet ended. */
    int openTransactions();

    /** Its consumers, the oldest first. */
    List<Consumer> consumers();
}
