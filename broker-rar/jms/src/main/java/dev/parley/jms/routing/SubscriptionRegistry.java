package dev.parley.jms.routing;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import dev.parley.engine.mailbox.Mailbox;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.security.Authorizer;
import dev.parley.engine.security.Caller;
import dev.parley.engine.subscription.Mailboxes;
import dev.parley.jms.support.JmsErrors;
import dev.parley.runtime.broker.MailboxUsers;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.JMSSecurityException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Records who uses each mailbox, which is what holds a subscription, a temporary destination or a client id.
 * Thread-safe.
 *
 * <p>The store lists the nodes that use a mailbox, and {@link MailboxUsers} counts the users on this node. So only a
 * node's first and last user write to the store. A broker with one node lists itself only on a mailbox that is not
 * durable, because such a mailbox is deleted when no node is listed.
 */
public final class SubscriptionRegistry {
    private static final Logger LOG = LoggerFactory.getLogger(SubscriptionRegistry.class);

    /** Computes a mailbox's new state from its old one. Null means that the mailbox does not exist. */
    interface Change {
        @Nullable
        Mailbox apply(@Nullable Mailbox existing, boolean inUse) throws JMSException;
    }

    /** One use of a mailbox by a consumer or a connection. Closing it ends that use. */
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

    private final Catalogs catalogs;
    private final Supplier<Caller> caller;
    private final Mailboxes mailboxes;
    private final MailboxUsers users;

    public SubscriptionRegistry(Catalogs catalogs, Mailboxes mailboxes, MailboxUsers users, Supplier<Caller> caller) {
        this.catalogs = catalogs;
        this.mailboxes = mailboxes;
        this.users = users;
        this.caller = caller;
    }

    public boolean exists(String mailbox) {
        return catalogs.current().mailboxes().find(mailbox).isPresent();
    }

    /** Creates a temporary destination, which exists until the result is closed. */
    public Registration temporary(String name) throws JMSException {
        authorizer().connects();
        return register(name, true, (existing, inUse) -> newMailbox(name, new Mailbox.TemporaryDestination(), false));
    }

    public Registration clientId(String id) throws JMSException {
        refuseOthersClientId(id);
        String name = "client:" + id;
        return register(name, false, (existing, inUse) -> {
            if (inUse) {
                throw new InvalidClientIDException(
                        "Another connection has the client id '" + id + "'. Close it, or choose another id.");
            }
            return newMailbox(name, new Mailbox.ClientId(), false);
        });
    }

    Mailbox newMailbox(String name, Mailbox.Purpose purpose, boolean durable) {
        return new Mailbox(
                mailboxes.newId(),
                name,
                purpose,
                durable,
                Set.of(),
                caller.get().id());
    }

    Authorizer authorizer() {
        return Authorizer.of(catalogs, caller.get());
    }

    /**
     * Changes or creates a mailbox, and adds a user to it. With {@code listed}, the store names this node even if it has no other.
     */
    Registration register(String name, boolean listed, Change update) throws JMSException {
        synchronized (users) {
            Optional<Mailbox> held = change(name, (existing, inUse) -> {
                Mailbox mailbox = requireNonNull(update.apply(existing, inUse));
                return withThisNode(mailbox, listed || mailboxes.areShared());
            });
            users.add(name);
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

    /**
     * A connection that holds a client id locks everyone else out of that id's durable subscriptions. So only their
     * owner or an administrator may take it.
     */
    private void refuseOthersClientId(String id) throws JMSSecurityException {
        Authorizer authorizer = authorizer();
        if (authorizer.isAdministrator()) {
            return;
        }
        List<Mailbox> subscriptions = Subscription.durableOf(catalogs.latest(), id);
        if (!subscriptions.isEmpty() && subscriptions.stream().noneMatch(authorizer::mayOwn)) {
            throw new JMSSecurityException(
                    "User '%s' may not take the client id '%s', whose durable subscriptions belong to another user. Choose another id."
                            .formatted(authorizer.caller().name(), id),
                    String.valueOf(BrokerException.PERMISSION_DENIED));
        }
    }

    private @Nullable Mailbox apply(Change update, String name, @Nullable Mailbox existing) {
        // The store does not always list this node, so its own use is read from the local count.
        boolean elsewhere =
                existing != null && !withThisNode(existing, false).holders().isEmpty();
        try {
            return update.apply(existing, elsewhere || users.isInUse(name));
        } catch (JMSException e) {
            throw JmsErrors.toUnchecked(e);
        }
    }

    private void release(String name) {
        synchronized (users) {
            if (!users.remove(name)) {
                return;
            }

            try {
                mailboxes.release(name);
            } catch (BrokerException e) {
                if (e.errorNumber() != BrokerException.CLOSED) {
                    LOG.warn("'{}' cannot be released now, and is released as soon as the store allows.", name, e);
                }
            }
        }
    }

    @SuppressWarnings("NullAway") // On Java 17 NullAway cannot see that another module's type argument is nullable.
    private Optional<Mailbox> edit(String name, UnaryOperator<@Nullable Mailbox> change) {
        return mailboxes.change(name, change);
    }

    private Mailbox withThisNode(Mailbox mailbox, boolean holding) {
        return mailbox.withHolder(mailboxes.node(), holding);
    }
}
