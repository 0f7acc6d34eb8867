package dev.parley.admin;

import dev.parley.Validation;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;

/** A broker's definitions. Queues and schema collections are named as a statement takes them. */
public interface CatalogInfo {

    /** A row of {@code sys.service_message_types}. */
    interface MessageTypeInfo {

        /** Its name. */
        String name();

        /** How its bodies are checked. */
        Validation validation();

        /** For VALID_XML, the schema collection. */
        Optional<String> schemaCollection();
    }

    /** A row of {@code sys.service_contracts}, with its message types. */
    interface ContractInfo {

        /** Its name. */
        String name();

        /** The message types that the initiator may send. */
        Set<String> sentByInitiator();

        /** The message types that the target may send. */
        Set<String> sentByTarget();
    }

    /** A row of {@code sys.service_queues}. */
    interface QueueInfo {

        /** Its name. */
        String name();

        /** Its STATUS. */
        boolean isEnabled();

        /** Its RETENTION. */
        boolean isRetentionEnabled();

        /** The STATUS of its poison handling. */
        boolean isPoisonHandlingEnabled();

        /** The ACTION of its poison handling: DISABLE_QUEUE, PARK, END_DIALOG or DEAD_LETTER. */
        String poisonAction();

        /** The MAX_ATTEMPTS of its poison handling. */
        int maxAttempts();

        /** The BACKOFF of its poison handling, if it has one. */
        Optional<Duration> backoff();

        /** The MAX_BACKOFF of its poison handling, if it has one. */
        Optional<Duration> maxBackoff();

        /** Whether its listeners are served. */
        boolean isActivationEnabled();

        /** Its MAX_QUEUE_READERS, if it has one. */
        OptionalInt maxReaders();

        /** Its MAX_MESSAGES, if it has that quota. */
        OptionalInt maxMessages();

        /** Its MAX_BYTES, if it has that quota. */
        OptionalLong maxBytes();

        /** Its PROCEDURE_NAME, which is only recorded. */
        Optional<String> procedure();
    }

    /** A row of {@code sys.services}, with its contracts. */
    interface ServiceInfo {

        /** Its name. */
        String name();

        /** Its queue. */
        String queue();

        /** The contracts on which it accepts dialogs. */
        Set<String> contracts();
    }

    /** A row of {@code sys.conversation_priorities}. An empty criterion is ANY. */
    interface PriorityInfo {

        /** Its name. */
        String name();

        /** The contract that it applies to. */
        Optional<String> contract();

        /** The service on this side. */
        Optional<String> localService();

        /** The service on the other side. */
        Optional<String> remoteService();

        /** From 1 to 10, the highest first. */
        int level();
    }

    /** A row of {@code sys.event_notifications}. */
    interface NotificationInfo {

        /** Its name. */
        String name();

        /** The queue that it watches. */
        String queue();

        /** BROKER_QUEUE_DISABLED, QUEUE_ACTIVATION or both. */
        Set<String> events();

        /** The service that it sends to. */
        String service();
    }

    /** A row of {@code sys.routes}. */
    interface RouteInfo {
        /** Its name. */
        String name();

        /** The service that it is for; empty for any. */
        Optional<String> service();

        /** The broker instance that it is for; empty for any. */
        Optional<String> brokerInstance();

        /** When its LIFETIME ends, if it has one. */
        Optional<Instant> expiresAt();

        /** {@code LOCAL}, {@code TRANSPORT} or {@code TCP://host:port}. */
        String address();
    }

    /** A row of {@code sys.certificates}. */
    interface CertificateInfo {
        /** Its name. */
        String name();

        /** The user or login that owns it. */
        String owner();

        /** The end of its validity. */
        Instant expiresAt();

        /** Its ACTIVE FOR BEGIN_DIALOG. */
        boolean isActive();

        /** Whether this broker has its private key. */
        boolean hasPrivateKey();
    }

    /** The broker instance ({@code service_broker_guid}). */
    UUID brokerInstance();

    /** False after DISABLE_BROKER. */
    boolean isBrokerEnabled();

    /** The message types. */
    List<MessageTypeInfo> messageTypes();

    /** The contracts. */
    List<ContractInfo> contracts();

    /** The queues. */
    List<QueueInfo> queues();

    /** The services. */
    List<ServiceInfo> services();

    /** The broker priorities. */
    List<PriorityInfo> priorities();

    /** The event notifications. */
    List<NotificationInfo> eventNotifications();

    /** The routes. */
    List<RouteInfo> routes();

    /** The certificates. */
    List<CertificateInfo> certificates();
}
