package dev.parley.jms.routing;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import dev.parley.engine.Engine;
import dev.parley.engine.catalog.object.Mailbox;
import dev.parley.engine.security.Authorizer;
import dev.parley.engine.security.Caller;
import dev.parley.engine.subscription.Mailboxes;
import dev.parley.jms.support.JmsErrors;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.JMSSecurityException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Who uses which mailbox. The catalog lists nodes, and this counts the users on one, so that only its first and last
 * cost a write. A broker with one node need not even list that, unless the mailbox would go without. Thread-safe.
 */
public final class SubscriptionRegistry {
    private static final Logger LOG = LoggerFactory.getLogger(SubscriptionRegistry.class);
    private static final Map<Engine, Map<String, Integer>> USERS = Collections.synchronizedMap(new WeakHashMap<>());

    /** Decides what a mailbox becomes. Null stands for none. */
    interface Change {
        @Nullable
        Mailbox apply(@Nullable Mailbox existing, boolean inUse) throws JMSException;
    }

    /** One user's claim on a mailbox. */
    public final class Registration implements AutoCloseable {
        private final String name;
        private final int id;
        private final AtomicBoolean released = new AtomicBoolean();

        private Registration(String name, int id) {
            this.name = name;
            this.id = id;
        }

        int id() {
            return id;
        }

        @Override
        public void close() {
            if (released.compareAndSet(false, true)) {
                release(name);
            }
        }
    }

    private final Engine engine;
    private final Supplier<Caller> caller;
    private final Mailboxes mailboxes;
    private final Map<String, Integer> users;

    public SubscriptionRegistry(Engine engine, Supplier<Caller> caller) {
        this.engine = engine;
        this.caller = caller;
        mailboxes = engine.mailboxes();
        users = USERS.computeIfAbsent(engine, unused -> new HashMap<>());
    }

    /** Makes a temporary destination exist. */
    public Registration temporary(String name) throws JMSException {
        authorizer().connects();
        return register(name, true, (existing, inUse) -> newMailbox(name, null, Map.of(), false));
    }

    public Registration clientId(String id) throws JMSException {
        refuseOthersClientId(id);
        String name = "client:" + id;
        return register(name, false, (existing, inUse) -> {
            if (inUse) {
                throw new InvalidClientIDException(
                        "Another connection has the client id '" + id + "'. Close it, or choose another id.");
            }
            return newMailbox(name, null, Map.of(), false);
        });
    }

    Mailbox newMailbox(String name, @Nullable String topic, Map<String, String> terms, boolean durable) {
        return new Mailbox(
                mailboxes.newId(),
                name,
                topic,
                terms,
                durable,
                Set.of(),
                caller.get().id());
    }

    Authorizer authorizer() {
        return Authorizer.of(engine.catalogs(), caller.get());
    }

    /** With {@code listed}, the catalog names this node even if there is no other. */
    Registration register(String name, boolean listed, Change update) throws JMSException {
        synchronized (users) {
            Optional<Mailbox> held = change(name, (existing, inUse) -> {
                Mailbox mailbox = requireNonNull(update.apply(existing, inUse));
                return withThisNode(mailbox, listed || mailboxes.areShared());
            });
            users.merge(name, 1, Integer::sum);
            return new Registration(name, held.map(Mailbox::id).orElse(0));
        }
    }

    Optional<Mailbox> change(String name, Change update) throws JMSException {
        synchronized (users) {
            try {
                return edit(name, existing -> apply(update, name, existing));
            } catch (JMSRuntimeException e) {
                throw (JMSException) requireNonNull(e.getCause());
            }
        }
    }

    /** Whoever has a client id keeps the creator of its subscriptions from them. */
    private void refuseOthersClientId(String id) throws JMSSecurityException {
        Authorizer authorizer = authorizer();
        if (authorizer.isAdministrator()) {
            return;
        }
        List<Mailbox> subscriptions = Subscription.durableOf(engine.catalogs().latest(), id);
        if (!subscriptions.isEmpty() && subscriptions.stream().noneMatch(authorizer::mayOwn)) {
            throw new JMSSecurityException(
                    "User '%s' may not take the client id '%s', whose durable subscriptions belong to another user. Choose another id."
                            .formatted(authorizer.caller().name(), id),
                    String.valueOf(BrokerException.PERMISSION_DENIED));
        }
    }

    private @Nullable Mailbox apply(Change update, String name, @Nullable Mailbox existing) {
        // This node is not listed for every mailbox that it uses, so only its own count speaks for it.
        boolean elsewhere =
                existing != null && !withThisNode(existing, false).holders().isEmpty();
        try {
            return update.apply(existing, elsewhere || users.containsKey(name));
        } catch (JMSException e) {
            throw JmsErrors.toUnchecked(e);
        }
    }

    private void release(String name) {
        synchronized (users) {
            if (users.merge(name, -1, Integer::sum) > 0) {
                return;
            }
            users.remove(name);
            try {
                mailboxes.release(name);
            } catch (BrokerException e) {
                if (e.errorNumber() != BrokerException.CLOSED) {
                    LOG.warn("'{}' cannot be released now, and is released as soon as the store allows.", name, e);
                }
            }
        }
    }

    @SuppressWarnings("NullAway") // On Java 17 it cannot see that another module's type argument is nullable.
    private Optional<Mailbox> edit(String name, UnaryOperator<@Nullable Mailbox> change) {
        return mailboxes.change(name, change);
    }

    private Mailbox withThisNode(Mailbox mailbox, boolean holding) {
        return mailbox.withHolder(mailboxes.node(), holding);
    }
}
