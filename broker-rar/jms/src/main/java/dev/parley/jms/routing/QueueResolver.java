package dev.parley.jms.routing;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.catalog.name.DefinitionLimits;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.Contract;
import dev.parley.engine.catalog.object.PoisonHandling;
import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.request.MessageFilter;
import dev.parley.engine.request.ReceiveSource;
import dev.parley.engine.security.Authorizer;
import dev.parley.engine.security.Caller;
import dev.parley.jms.destination.DestinationAddress;
import dev.parley.jms.destination.DestinationNameCheck;
import dev.parley.jms.support.JmsErrors;
import dev.parley.jms.support.JmsHost;
import dev.parley.jms.support.JmsOptions;
import jakarta.jms.InvalidDestinationException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the service or mailbox behind a JMS queue, and creates a service on its first use. Thread-safe. */
public final class QueueResolver {
    private static final Logger LOG = LoggerFactory.getLogger(QueueResolver.class);

    private final Catalogs catalogs;
    private final Supplier<Caller> caller;
    private final JmsOptions options;
    private final JmsHost host;

    public QueueResolver(Catalogs catalogs, Supplier<Caller> caller, JmsOptions options, JmsHost host) {
        this.caller = caller;
        this.catalogs = catalogs;
        this.options = options;
        this.host = host;
    }

    /** Throws a {@link BrokerException} if no queue can be created for this name. */
    public static void requireCreatable(String name) {
        DefinitionLimits.queueName(queueFor(name));
    }

    /** The id of a service, or of the mailbox of a temporary destination. */
    public int idOf(DestinationAddress address) throws InvalidDestinationException {
        String name = address.name();
        if (!address.isTemporary()) {
            return service(name).id();
        }
        return lookUp(catalog -> catalog.mailboxes().find(name))
                .orElseThrow(() -> new InvalidDestinationException(
                        "'" + name + "' has been deleted, or the connection that made it has closed."))
                .id();
    }

    /** The address that a sender or a consumer means. One that looks like a mistake is refused. */
    DestinationAddress resolve(DestinationAddress given, boolean sending) throws InvalidDestinationException {
        return DestinationNameCheck.resolve(given, catalogs, options, sending);
    }

    Authorizer authorizer() {
        return Authorizer.of(catalogs, caller.get());
    }

    ReceiveSource source(DestinationAddress address, MessageFilter filter) throws InvalidDestinationException {
        return switch (address.kind()) {
            case SERVICE, TEMPORARY_QUEUE -> source(idOf(address), filter);
            case BROKER_QUEUE -> {
                try {
                    QualifiedName name = QualifiedName.parse(address.name());
                    yield ReceiveSource.ofQueue(catalogs.latest().queue(name), filter);
                } catch (BrokerException e) {
                    throw refusal(e);
                }
            }
            default ->
                throw new InvalidDestinationException(
                        "'%s' cannot be read like this. Name the service that the messages or replies come to."
                                .formatted(address.name()));
        };
    }

    ReceiveSource source(int service, MessageFilter filter) {
        return ReceiveSource.ofService(catalogs.current(), service, filter);
    }

    Service service(String name) throws InvalidDestinationException {
        Optional<Service> known = lookUp(catalog -> catalog.services().find(name));
        if (known.isPresent()) {
            return known.get();
        }
        String hint = catalogs.current().services().spellingHint(name);
        if (!isCreatedOnUse(name) || !hint.isEmpty()) {
            throw new InvalidDestinationException(
                    "There is no service '" + name + "'." + (hint.isEmpty() ? howToDefine(name) : hint));
        }
        // Whoever declared the queue has decided that it exists, so its first user need not be an administrator.
        if (!host.declaresQueue(name)) {
            authorizer().administers("create JMS queue '" + name + "', which does not exist");
        }
        try {
            return catalogs.edit(draft -> create(draft, name))
                    .services()
                    .find(name)
                    .orElseThrow();
        } catch (BrokerException e) {
            throw refusal(e);
        }
    }

    /** Creates the dead-letter queue if it may be created. Without that queue, the engine sets poison messages aside. */
    void ensureDeadLetterQueue() {
        if (isCreatedOnUse(PoisonHandling.DEAD_LETTERS)
                && catalogs.current()
                        .services()
                        .find(PoisonHandling.DEAD_LETTERS)
                        .isEmpty()) {
            catalogs.edit(QueueResolver::createDeadLetters);
        }
    }

    private boolean isCreatedOnUse(String name) {
        return options.autoCreate() || host.declaresQueue(name);
    }

    private String howToDefine(String name) {
        return host.hasSubsystem()
                ? " Correct the name, or define the queue: with /subsystem=parley/jms-queue=%1$s:add(entries=[java:/jms/queue/%1$s]), a @JMSDestinationDefinition or a *-jms.xml."
                        .formatted(name)
                : " Create one that accepts the contract DEFAULT, or turn the option 'autoCreate' on.";
    }

    private <T> Optional<T> lookUp(Function<Catalog, Optional<T>> search) {
        // Another node may have made it just now.
        return search.apply(catalogs.current()).or(() -> search.apply(catalogs.latest()));
    }

    private static void create(Draft draft, String name) {
        createDeadLetters(draft);
        if (draft.services().find(name).isPresent()) {
            return;
        }
        if (draft.queues().find(queueFor(name)).isPresent()) {
            throw new BrokerException(
                    BrokerException.INVALID_ARGUMENT,
                    "There is no service '%s', and none is created because queue %s exists. A JMS queue is a service: name one, or read the whole queue as 'broker-queue:%s'."
                            .formatted(name, queueFor(name), name));
        }
        define(draft, name, PoisonHandling.DEAD_LETTERING);
        LOG.info("JMS queue '{}' is created on its first use.", name);
    }

    private static void createDeadLetters(Draft draft) {
        String name = PoisonHandling.DEAD_LETTERS;
        if (draft.services().find(name).isEmpty()
                && draft.queues().find(queueFor(name)).isEmpty()) {
            define(draft, name, PoisonHandling.DEAD_LETTERING.withEnabled(false));
        }
    }

    private static void define(Draft draft, String name, PoisonHandling poison) {
        draft.createQueue(queueFor(name));
        draft.alterQueue(draft.queues().get(queueFor(name)).with(poison));
        draft.createService(
                name,
                draft.queues().get(queueFor(name)),
                List.of(draft.contracts().get(Contract.DEFAULT_NAME)));
    }

    private static QualifiedName queueFor(String service) {
        return new QualifiedName(QualifiedName.DEFAULT_SCHEMA, service);
    }

    /** Reports an error as an invalid destination. A failure of the broker or its store is rethrown unchanged. */
    private static InvalidDestinationException refusal(BrokerException e) {
        if (e.errorNumber() >= BrokerException.STORE_FAILED) {
            throw e;
        }
        return JmsErrors.causedBy(e, new InvalidDestinationException(e.getMessage(), String.valueOf(e.errorNumber())));
    }
}
