package dev.parley.admin.diagnosis;

import java.util.Optional;

/** Something that holds messages up, or soon will, with what mends it. */
public interface Finding {

    /** How urgent a finding is, the worst first. */
    enum Severity {
        /** Messages cannot move until somebody acts. */
        ERROR,
        /** It may pass by itself, or does no harm yet. */
        WARNING,
        /** Nothing is held up. */
        INFO
    }

    /** What sort of fault a finding is. The names are stable, and later versions may add more. */
    enum Kind {
        /** The whole broker is switched off. */
        BROKER_DISABLED,
        /** A statement or a poison message has switched a queue off. */
        QUEUE_DISABLED,
        /** A queue, or the transmission queue, has reached its quota. */
        QUEUE_FULL,
        /** A queue, or the transmission queue, holds four fifths of its quota. */
        QUEUE_NEARLY_FULL,
        /** The store's disk is nearly full, or it cannot be seen and a large transmission queue has no bound. */
        DISK_FILLING,
        /** A poison message has had its group set aside. */
        GROUP_PARKED,
        /** Dead letters or skipped messages wait for an operator. */
        MESSAGES_SET_ASIDE,
        /** A message is rolled back again and again. */
        MESSAGE_FAILING,
        /** Messages wait in a queue that nothing reads. */
        NO_READER,
        /** What SQL or an outbox table has sent does not become messages. */
        REQUESTS_WAITING,
        /** A transaction has held conversation groups for long. */
        LOCK_HELD,
        /** A prepared XA branch has not been told its outcome. */
        BRANCH_IN_DOUBT,
        /** An XA branch has been forced, and its transaction manager has yet to hear of it. */
        BRANCH_FORCED,
        /** No route leads to a service. */
        NO_ROUTE,
        /** A name matches nothing, but another differs from it only in case. */
        WRONG_CASE,
        /** A service or contract is missing, or a service does not accept a contract. */
        NOT_DEFINED,
        /** The endpoint for other brokers is missing, stopped or cannot listen. */
        ENDPOINT_DOWN,
        /** Another broker cannot be reached, or does not take the messages. */
        PEER_UNAVAILABLE,
        /** A certificate, its key or a remote service binding is missing or cannot be used. */
        CERTIFICATE_UNUSABLE,
        /** A certificate has expired, or soon will. */
        CERTIFICATE_EXPIRING,
        /** Another broker is refused for want of a permission, or this one is refused there. */
        PERMISSION_MISSING,
        /** Many dialogs have failed or been ended by the far side, and this side does not end them. */
        HALF_ENDED_DIALOGS,
        /** An old transaction keeps PostgreSQL from removing consumed messages. */
        VACUUM_HELD_BACK,
        /** A listener could not be started, and gets no messages. */
        LISTENER_REFUSED,
        /** Several groups of a queue are failing and none succeeds, so its poison action is held back. */
        QUEUE_FAILING,
        /** The store cannot be upgraded until something else has finished. */
        MIGRATION_WAITING,
        /** The store is set up in a way that can lose or expose messages. */
        STORE_UNSAFE
    }

    /** How a remedy is applied. All but advice can be run as they are. */
    enum RemedyForm {
        /** T-SQL, for this broker. */
        STATEMENT,
        /** A command line. */
        COMMAND,

        /** Advice in words, because the remedy needs something that this broker cannot know or reach. */
        ADVICE
    }

    /** How urgent it is. */
    Severity severity();

    /** What sort of fault it is. */
    Kind kind();

    /** What it is about, such as {@code queue [dbo].[Orders]}. */
    String object();

    /** What is wrong, in whole sentences. It quotes no message body and no exception. */
    String cause();

    /** What mends it. */
    String remedy();

    /** How to apply the remedy. */
    RemedyForm remedyForm();

    /** The evidence, such as a message and a stack trace. It can hold what applications have sent. */
    Optional<String> detail();
}
